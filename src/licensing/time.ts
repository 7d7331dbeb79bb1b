// Every time in licensing is whole seconds since the epoch, as in a JWT, and is shown in UTC.

export const MINUTE = 60;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const epochSeconds = (): number => Math.floor(Date.now() / 1000);

export const dateOf = (time: number): string => new Date(time * 1000).toISOString().slice(0, 10);
