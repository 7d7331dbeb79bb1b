export const isTypeScript = (path: string): boolean => /\.[cm]?tsx?$/.test(path);

export const isDeclarationFile = (path: string): boolean => /\.d\.(\w+\.)?[cm]?ts$/.test(path);
