// Streamlit takes a component as one inline script. This one hands over to real modules.
export default async function load(component) {
  const module = await import(new URL("assets/MODULE", document.baseURI));
  return module.default(component);
}
