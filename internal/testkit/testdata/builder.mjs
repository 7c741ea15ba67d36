// Does a job for each line of JSON on standard input, answers each with a line, and ends when the input closes.
import { createInterface } from 'node:readline';
import { compile } from './compile.mjs';
import { buildProject } from './toolchains.mjs';

const jobs = { compile, buildProject };
const answer = (value) => process.stdout.write(`${JSON.stringify(value)}\n`);
console.log = () => {}; // the tools' chatter would come between the answers

for await (const line of createInterface({ input: process.stdin })) {
  const { job, args } = JSON.parse(line);
  try {
    answer({ result: await jobs[job](args) });
  } catch (error) {
    answer({ error: String(error.stack ?? error) });
  }
  process.chdir(import.meta.dirname); // a project's folder goes with its test
}
process.exit();
