import { unaidedDetector } from '../entries/engines';
import { basics, install } from './api';
import { recordLogs } from './logs';
import { reachability } from './reach';

const detect = unaidedDetector('auto');
install(detect, { ...basics, ...reachability }, { logs: recordLogs() });
