import { createServer, type Server } from 'node:http';
import sirv from 'sirv';

/** A plain static host with the built site under the path of `url`, and nothing anywhere else. */
export function serveSite(url: URL, directory = 'dist'): Promise<Server> {
  const files = sirv(directory, { dev: true });
  const server = createServer((request, response) => {
    if (!request.url?.startsWith(url.pathname)) return response.writeHead(404).end();
    request.url = request.url.slice(url.pathname.length - 1);
    files(request, response);
  });
  return new Promise((resolve) => server.listen(Number(url.port), 'localhost', () => resolve(server)));
}
