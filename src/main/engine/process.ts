/** The entry of the utility process. */
import { dispatch } from './dispatcher.ts'

const { parentPort } = process

dispatch(
  {
    postMessage: (message) => parentPort.postMessage(message),
    listen: (listener) => parentPort.on('message', ({ data }) => listener(data)),
  },
  new URL(/* @vite-ignore */ './worker.js', import.meta.url),
)
