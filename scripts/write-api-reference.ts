// `npm run docs`: writes docs/api.md.
import { writeFileSync } from 'node:fs';
import { API_PAGE, apiReference } from './api-reference.ts';

const { page, undocumented } = await apiReference();
writeFileSync(API_PAGE, page);
if (undocumented.length > 0) {
  console.error(`These exports need a doc comment: ${undocumented.join(', ')}.`);
  process.exitCode = 1;
}
