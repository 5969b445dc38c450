// The calls to the instance. Paths are relative, so a proxy may serve it under a prefix.

const SECRET = `tidemark:${location.pathname}`;

export class Refusal extends Error {
  constructor(status, message, hint = "") {
    super(`${message} ${hint}`.trim());
    this.status = status;
  }
}

export const secret = {
  get: () => sessionStorage.getItem(SECRET),
  set: (value) => sessionStorage.setItem(SECRET, value),
  forget: () => sessionStorage.removeItem(SECRET),
};

/** Also escapes what a shell's single quotes cannot hold. */
export const escape = (text) => encodeURIComponent(text).replaceAll("'", "%27");

/** As a reviver, it keeps every digit of a number, which a double would not. */
export const exactly = (_key, value, parsed) =>
  typeof value === "number" && parsed ? JSON.rawJSON(parsed.source) : value;

export async function call(path, { reviver, headers, ...options } = {}) {
  let response, body;
  try {
    response = await fetch(path, {
      ...options,
      cache: "no-store",
      headers: { ...headers, ...(secret.get() && { Authorization: `Bearer ${secret.get()}` }) },
    });
    body = JSON.parse(await response.text(), reviver);
  } catch {
    throw new Refusal(0, "The instance does not answer.", "Check that it is running, and your connection.");
  }
  if (!response.ok) {
    throw new Refusal(response.status, body.message ?? `HTTP ${response.status}.`, body.hint);
  }
  return { body, position: response.headers.get("Tidemark-Position") };
}

/** The command names a variable in place of the secret, so it is safe to pass on. */
export function curl(path) {
  const login = secret.get() ? ' -H "Authorization: Bearer $TIDEMARK_TOKEN"' : "";
  return `curl${login} '${new URL(path, location).href.replaceAll("'", "%27")}'`;
}
