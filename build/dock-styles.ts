import type { Plugin } from 'vite';

/** Dockview's own themes, and its parts that the dock never shows. They are half of the first view's styles, gzipped. */
const UNUSED = /\.dockview-(theme|spaced)|\.dv-(tab-group|context-menu|resize|pane-|tabs-overflow|edge|popout|smart)/;

export const isUsed = (selector: string) => !UNUSED.test(selector.replace(/:not\(.*\)/, ''));

export const trimDockStyles: Plugin = {
  name: 'trim-dock-styles',
  config: () => ({
    css: {
      postcss: {
        plugins: [
          {
            postcssPlugin: 'trim-dock-styles',
            Rule(rule) {
              const used = rule.selectors.filter(isUsed);
              if (used.length === 0) rule.remove();
              else if (used.length < rule.selectors.length) rule.selectors = used;
            },
          },
        ],
      },
    },
  }),
};
