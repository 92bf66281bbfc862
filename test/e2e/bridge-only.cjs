// Electron loads this before Sewall when the page is to run in Chromium. Its own window then gets an empty page,
// which has the bridge and does nothing with it.
const { protocol } = require('electron')

const handle = protocol.handle.bind(protocol)
const empty = () => new Response('', { headers: { 'content-type': 'text/html' } })
protocol.handle = (scheme, serve) =>
  handle(scheme, (request) => (request.url.endsWith('/index.html') ? empty() : serve(request)))
