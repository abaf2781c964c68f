// Run `cdpmux serve --upstream views:unix:views.sock` in this folder, then `npm install` and `npx electron .`
const { join } = require('node:path');
const { app, BrowserWindow } = require('electron');
const { connect } = require('cdpmux-electron');

/** @param {string} url */
function open(url) {
  const window = new BrowserWindow({ webPreferences: { partition: 'persist:agents' } });
  window.loadURL(url).catch(console.error);
  return window.webContents;
}

app.whenReady().then(() => {
  // This window is never exposed, so no client can see it.
  new BrowserWindow({ width: 400, height: 200 }).loadURL('data:text/html,<h1>Trusted UI</h1>');

  const mux = connect(`unix:${join(__dirname, 'views.sock')}`, {
    create: open,
    close: (contents) => BrowserWindow.fromWebContents(contents)?.destroy(),
    activate: (contents) => BrowserWindow.fromWebContents(contents)?.focus(),
    userAgent: app.userAgentFallback,
  });
  mux.on('warning', console.error);
  mux.expose(open('https://example.com/'));
});
