// Modules that frameworks and runtimes provide without a file or a package of that name.

import type { Manifest } from "./manifests";
import { type Alias, joinPath, prefixAliases } from "./specifiers";

interface Framework {
  /** Any of these dependencies shows that it is in use. */
  packages: RegExp;
  /** Patterns of the modules that it makes. */
  modules?: string[];
  /** Prefixes, with the folders that each may stand for. */
  folders?: Record<string, string[]>;
  /** What it makes beside the project's own files. */
  relative?: RegExp;
}

const SOURCE_FOLDERS = ["", "src", "app"];

const FRAMEWORKS: Framework[] = [
  {
    packages: /^@sveltejs\/kit$/,
    modules: ["$app/*", "$env/*", "$service-worker", "$houdini*"],
    folders: { $lib: ["src/lib"] },
    relative: /\/\$(types|houdini)\b/,
  },
  {
    packages: /^(nuxt(3|-edge|-nightly)?|@nuxt\/kit|nitro(pack)?)$/,
    modules: ["#*", "vue", "vue-router", "h3", "ofetch", "nitropack*", "assets/*", "public/*"],
    folders: { "~": SOURCE_FOLDERS, "@": SOURCE_FOLDERS, "~~": [""], "@@": [""] },
  },
  {
    packages: /^next$/,
    modules: ["server-only", "client-only", "styled-jsx*", "private-next-*", "contentlayer/generated"],
  },
  {
    packages: /^@docusaurus\//,
    modules: ["@docusaurus/*", "@theme/*", "@theme-original/*", "@theme-init/*", "@generated/*"],
    folders: { "@site": [""] },
  },
  {
    packages: /^(vitepress|vuepress|@vuepress\/.*)$/,
    modules: ["vue", "@theme/*", "@siteData", "@localSearchIndex", "@internal/*", "@temp/*"],
  },
  { packages: /^(@remix-run\/dev|@react-router\/dev)$/, folders: { "~": ["app"] }, relative: /\/\+types(\/|$)/ },
  { packages: /^gatsby$/, modules: ["@reach/router"] },
  { packages: /^(umi|dumi|@umijs\/max)$/, modules: ["@@/*", "umi"], folders: { "@": SOURCE_FOLDERS } },
  { packages: /^@builder\.io\/qwik/, modules: ["@qwik-*"] },
  {
    packages: /^(@vue\/cli-service|@dcloudio\/.*|wxt)$/,
    modules: ["#imports"],
    folders: { "@": SOURCE_FOLDERS, "~": SOURCE_FOLDERS },
  },
  {
    packages: /^(quasar|@quasar\/app.*)$/,
    modules: ["#q-app*", "src/*", "app/*", "components/*", "layouts/*", "pages/*", "assets/*", "boot/*", "stores/*"],
  },
  { packages: /^(parcel|plasmo)$/, modules: ["~*"] },
  { packages: /^ember-(source|cli)$/, modules: ["@ember/*", "@glimmer/*", "ember", "rsvp", "require", "dummy/*"] },
  { packages: /^@redwoodjs\//, modules: ["src/*", "types/*", "$api/*"] },
  {
    packages: /^(unplugin-icons|vite-plugin-pages|unocss|@unocss\/.*)$/,
    modules: ["~icons/*", "~pages", "~*-pages", "uno.css"],
  },
  { packages: /^(vite-plugin-windicss|windicss-webpack-plugin)$/, modules: ["windi*.css"] },
  { packages: /^(react-native-dotenv|@sapper\/.*|sapper)$/, modules: ["@env", "@sapper/*"] },
  { packages: /^(@?prisma(\/client)?)$/, modules: [".prisma/*"] },
  { packages: /^(wrangler|@cloudflare\/workers-types)$/, modules: ["__STATIC_CONTENT_MANIFEST"] },
  { packages: /module-federation|plugin-federation/, modules: ["__federation__"] },
  { packages: /^(@types\/aws-lambda|aws-cdk-lib|serverless)$/, modules: ["aws-sdk*", "@aws-sdk/*"] },
];

/** Provided by the program that runs the code. */
const HOST_MODULES = /^(bun|vscode|atom|pnpapi|original-fs|k6(\/.*)?|(meteor|@salesforce|lightning)\/.*)$/;

export const isHostModule = (specifier: string): boolean => HOST_MODULES.test(specifier);

const frameworksOf = ({ dependencies }: Manifest): Framework[] =>
  FRAMEWORKS.filter(({ packages }) => [...dependencies.keys()].some((name) => packages.test(name)));

/** `manifests` are those above the importer. A framework may be declared at the root and used by a package below. */
export function frameworkAliases(manifests: readonly Manifest[]): Alias[] {
  return manifests.flatMap(frameworksOf).flatMap(({ modules = [], folders = {} }) => [
    ...modules.map((pattern) => ({ pattern, targets: [] })),
    ...Object.entries(folders).flatMap(([prefix, targets]) =>
      prefixAliases(
        prefix,
        manifests.flatMap(({ folder }) => targets.map((target) => joinPath(folder, target))),
      ),
    ),
  ]);
}

/** Generators' output, which some projects neither commit nor ignore. */
const GENERATED =
  /(^|\/)(_{0,2}generated_{0,2}|\.(nuxt|next|svelte-kit|astro|source|velite))(\/|$)|\.(gen|generated)(\.\w+)?$/;

export function isGeneratedPath(manifests: readonly Manifest[], specifier: string): boolean {
  return GENERATED.test(specifier) || manifests.flatMap(frameworksOf).some(({ relative }) => relative?.test(specifier));
}
