import { crashAndRestart, expectFullRecovery } from './support/crash-and-restart.js';

test('after kill -9, a restart completes the check, follows the missed command and posts nothing twice', async () => {
  expectFullRecovery(await crashAndRestart({}, (start, port) => start('serve', port)));
});
