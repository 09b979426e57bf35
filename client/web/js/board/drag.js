// Dragging with a mouse, a pen or a finger. A press that hardly moves stays a click.

const SLOP_PX = 8;

/**
 * Follows one press to its end.
 * @param {PointerEvent} press
 * @param {object} drag
 * @param {() => HTMLElement} drag.lift makes what the pointer carries
 * @param {(target: Element | null) => void} drag.drop null if the drag was cancelled
 */
export function followDrag(press, { lift, drop }) {
  const done = new AbortController();
  /** @type {HTMLElement | null} */
  let carried = null;

  /** @param {PointerEvent} event */
  const move = ({ clientX: x, clientY: y }) => {
    if (!carried && Math.hypot(x - press.clientX, y - press.clientY) < SLOP_PX) return;
    carried ??= document.body.appendChild(lift());
    carried.style.translate = `${x}px ${y}px`;
  };

  /** @param {PointerEvent} event */
  const end = (event) => {
    done.abort();
    if (!carried) return;
    carried.remove();
    swallowClick();
    const released = event.type === "pointerup";
    drop(released ? document.elementFromPoint(event.clientX, event.clientY) : null);
  };

  for (const [type, listener] of Object.entries({ move, up: end, cancel: end })) {
    /** @param {any} event */
    const ownPointer = (event) => event.pointerId === press.pointerId && listener(event);
    addEventListener(`pointer${type}`, ownPointer, { signal: done.signal });
  }
}

/** The browser may follow a drag with a click, which would undo or repeat it. */
function swallowClick() {
  const over = new AbortController();
  const options = { capture: true, signal: over.signal };
  addEventListener("click", (event) => event.stopPropagation(), options);
  for (const type of ["click", "pointerdown", "keydown"]) {
    addEventListener(type, () => over.abort(), options);
  }
}
