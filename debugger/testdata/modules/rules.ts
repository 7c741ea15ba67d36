let bonus = 1;
export let streak = 0;
let rolls = 0;
export const LIMITS = { streak: 9 };

export function damage(base: number): number {
  rolls++;
  for (let i = 0; i < 2; i++) base += bonus; // @damage
  return base;
}

export function hit(times: number): number {
  let last = 0;
  for (let i = 0; i < times; i++) last = damage(10);
  return last;
}

export function win(isFair: boolean): number {
  if (isFair) {
    streak += 2; // @win
  } else {
    streak = 0; // @lose
  }
  bonus = Math.min(streak, LIMITS.streak); // @bonus
  return streak;
}

export function tally(): number[] {
  for (let i = 0; i < 2; i++) {
    rolls += i; // @tally
  }
  return [bonus, streak, rolls];
}
