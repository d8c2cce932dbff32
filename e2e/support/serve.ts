import { serveSite } from './site';

await serveSite(new URL(process.argv[2]));
