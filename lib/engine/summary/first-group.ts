export function firstGroupOf(regex: RegExp): (text: string) => string | undefined {
  return (text) => regex.exec(text)?.[1];
}
