import type { Reply } from './http.js';

export function questionPage(values: Record<'state' | 'organization' | 'webhookUrl', string>): Reply {
  return page(`
    <form>
      <input type="hidden" name="state" value="${escaped(values.state)}">
      <label>Webhook address
        <input name="webhook" type="url" required value="${escaped(values.webhookUrl)}">
        <small>GitHub must be able to reach it. For a trial on your own machine, give a tunnel's address.</small>
      </label>
      <label>Organisation
        <input name="organization" value="${escaped(values.organization)}">
        <small>The App is private to its owner. Leave this empty to own it yourself.</small>
      </label>
      <button>Continue</button>
    </form>`);
}

export function confirmationPage(values: Record<'action' | 'manifest' | 'webhookUrl', string>): Reply {
  return page(`
    <p>GitHub will ask for a name, create the App, and send its webhooks to <b>${escaped(values.webhookUrl)}</b>.
    The App's credentials are then saved in <code>.env</code>, and the service starts.</p>
    <form method="post" action="${escaped(values.action)}">
      <input type="hidden" name="manifest" value="${escaped(values.manifest)}">
      <button>Register on GitHub</button>
    </form>`);
}

function page(content: string): Reply {
  const body = `<!doctype html>
    <html lang="en">
    <meta name="viewport" content="width=device-width">
    <title>Set up pinledger</title>
    <style>
      :root { color-scheme: light dark; font: 16px/1.5 system-ui; }
      body { max-width: 36rem; margin: 4rem auto; padding: 0 1rem; }
      label { display: grid; gap: 0.25rem; margin-bottom: 1.5rem; }
      input, button { font: inherit; padding: 0.4rem 0.8rem; }
    </style>
    <h1>Set up pinledger</h1>${content}`;
  return { status: 200, body, headers: { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-store' } };
}

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
