// The browser's storage, which a private window or a full profile may refuse.
class Store {
  constructor(name) {
    this.name = name;
  }

  recall(key) {
    try {
      return JSON.parse(window[this.name].getItem(key));
    } catch {
      return null;
    }
  }

  /** Returns whether the browser kept it. Null forgets it. */
  remember(key, value) {
    try {
      if (value === null) window[this.name].removeItem(key);
      else window[this.name].setItem(key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }

  keys(prefix) {
    try {
      return Object.keys(window[this.name]).filter((key) => key.startsWith(prefix));
    } catch {
      return [];
    }
  }
}

export const lasting = new Store("localStorage");
/** Outlives a reload, but not the tab. */
export const inThisTab = new Store("sessionStorage");
