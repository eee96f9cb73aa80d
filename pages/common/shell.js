// On a phone the pages are listed in a drawer, which Streamlit leaves open over the page that was chosen.
document.addEventListener("click", ({ target }) => {
  if (!target.closest?.("[data-testid=stSidebarNavLink], [data-testid=stSidebar] [data-testid=stLogoLink]")) return;
  setTimeout(() => {
    document.querySelector("[data-testid=stSidebar][data-collapsed=false] [data-testid=stSidebarCollapseButton] button")?.click();
  });
}, { capture: true });

// An upload button's words come from the style sheet (see upload.py), where not every screen reader looks for a name.
function nameUploadButtons() {
  for (const button of document.querySelectorAll("[data-testid=stFileUploaderDropzone] > span > button:not([aria-label])")) {
    button.ariaLabel = button.closest("[data-testid=stFileUploaderDropzone]").ariaLabel;
  }
}

// The drawer's list has other things between itself and its items, which a screen reader cannot follow.
function unlistDrawer() {
  for (const part of document.querySelectorAll("[data-testid=stSidebarNavItems], [data-testid=stSidebarNavItems] li")) part.role = "none";
}

function helpScreenReaders() {
  nameUploadButtons();
  unlistDrawer();
}

helpScreenReaders();
new MutationObserver(helpScreenReaders).observe(document.body, { childList: true, subtree: true });
