import { deciding, get, wholeDifference } from './controller.js';

test('a diff has its deciding lines apart from comments and code that decides nothing', async () => {
  const { logic } = await wholeDifference(
    deciding(`\n«|// A remark.\nprintln("asked")\n»if ${get('a')} «==|!=» "on" {\nreturn "yes"\n}\nreturn "no"\n`),
  );
  expect(logic).toMatchObject([
    { diff: expect.stringContaining('asked'), deciding: [`- if ${get('a')} == "on" {`, `+ if ${get('a')} != "on" {`] },
  ]);
});
