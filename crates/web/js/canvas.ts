// Where a canvas shows its picture in the window.

export interface Rectangle {
  left: number;
  top: number;
  width: number;
  height: number;
}

export const isCanvas = (value: unknown): value is HTMLCanvasElement =>
  (value as Element | null | undefined)?.tagName === "CANVAS";

/** Whether it has a border or padding. Asking costs as much as a pick. */
export function hasInsets(canvas: HTMLCanvasElement): boolean {
  const { padding, borderWidth } = getComputedStyle(canvas);
  return padding !== "0px" || borderWidth !== "0px";
}

/** The part of the window in which the canvas shows its picture: inside its border and padding. */
export function contentBox(canvas: HTMLCanvasElement, isInset = hasInsets(canvas)): Rectangle {
  const outer = canvas.getBoundingClientRect();
  if (!(outer.width > 0 && outer.height > 0)) throw new Error("the canvas has no area; it must be shown in the page");
  if (!isInset) return outer;
  const style = getComputedStyle(canvas);
  const px = (property: string) => parseFloat(style.getPropertyValue(property)) || 0;
  const inset = (side: string) => px(`border-${side}-width`) + px(`padding-${side}`);
  const along = (start: number, shown: number, size: string, before: number, after: number) => {
    // A CSS transform scales the rectangle, but not the style's lengths.
    const scale = shown / (px(size) + (style.boxSizing === "border-box" ? 0 : before + after));
    return [start + before * scale, shown - (before + after) * scale];
  };
  const [left, width] = along(outer.left, outer.width, "width", inset("left"), inset("right"));
  const [top, height] = along(outer.top, outer.height, "height", inset("top"), inset("bottom"));
  return { left, top, width, height };
}
