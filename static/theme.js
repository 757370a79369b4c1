// Runs before the first paint, so that a page never flashes in the other theme.
{
  const root = document.documentElement;
  const light = matchMedia("(prefers-color-scheme: light)");
  root.classList.add("js");

  // Storage throws where cookies are blocked. Choices then last as long as the page.
  window.kept = {};
  try {
    window.kept = localStorage;
  } catch {}

  const apply = () => (root.dataset.theme = kept.theme ?? (light.matches ? "light" : "dark"));
  apply();
  light.addEventListener("change", apply);
  addEventListener("click", (event) => {
    if (!event.target.closest("[data-theme-switch]")) return;
    kept.theme = root.dataset.theme === "dark" ? "light" : "dark";
    apply();
  });
}
