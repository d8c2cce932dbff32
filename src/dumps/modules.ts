/** A build's log has one module after another. They are read as one, so a name that two define gets a number. */
import { NAME, plainName } from './ir-text';
import type { Pieces } from './pieces';
import { detached } from './sections';

const NAME_OR_STRING = new RegExp(`c"[^"]*"|[@$%]${NAME}`, 'g');

export class ModuleNames {
  /** The source file of the module last printed. */
  current = '';
  /** By name, with `@` for a comdat too. */
  private readonly owners = new Map<string, string>();
  private readonly renamed = new Map<string, { readonly suffix: string; readonly names: Set<string> }>();

  /** Notes what a print of a module defines. */
  enter({ module, functions, entities }: Pieces): void {
    if (!module) return;
    if (module.name !== this.current) this.current = detached(module.name);
    const own = this.renamed.get(this.current) ?? { suffix: `.${this.renamed.size}`, names: new Set<string>() };
    this.renamed.set(this.current, own);
    const defined = entities.filter(({ text }) => /^[@%].*? = (?!extern)/.test(text)).map(({ key }) => idOf(key));
    for (const id of defined.concat(functions.map(({ name }) => `@${name}`))) {
      const owner = this.owners.get(id);
      if (owner === undefined) this.owners.set(detached(id), this.current);
      else if (owner !== this.current && !own.names.has(id)) {
        own.names.add(detached(id));
        this.owners.set(detached(id + own.suffix), this.current);
      }
    }
  }

  /** Undefined if no print of a module has had the function. */
  ownerOf(name: string): string | undefined {
    return this.owners.get(`@${name}`);
  }

  get isRenaming(): boolean {
    return Boolean(this.renamed.get(this.current)?.names.size);
  }

  functionName(name: string): string {
    const own = this.renamed.get(this.current);
    return own?.names.has(`@${name}`) ? name + own.suffix : name;
  }

  renameIn(line: string): string {
    const own = this.renamed.get(this.current);
    return line.replace(NAME_OR_STRING, (spelled) =>
      spelled[0] !== 'c' && own?.names.has(idOf(spelled)) ? spelled.replace(/"?$/, `${own.suffix}$&`) : spelled,
    );
  }
}

const idOf = (spelled: string): string => (spelled[0] === '%' ? '%' : '@') + plainName(spelled);
