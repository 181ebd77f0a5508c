// Loads the libraries that the server has installed. Until it has, pages do without them.

const meta = document.querySelector("meta[name=libraries]");
const urls = JSON.parse(meta.content);

/** Style sheets need it, or the page's security policy refuses them. */
export const nonce = meta.nonce;

/** Resolves to null if it isn't there. */
export const library = async (name) => (urls[name] ? import(urls[name]).catch(() => null) : null);
