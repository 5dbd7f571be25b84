export function set(row: i32, column: i32, value: i32): void {
  store<i32>(row + 4 * column, value);
}
