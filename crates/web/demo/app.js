// Joins the tools to the pointer, the keys and the toolbar, and to the model that is open.

import { byId, inputById } from "./dom.js";
import { isFinger, listenForGestures } from "./gestures.js";
import { Marks } from "./marks.js";
import { Measuring } from "./measuring.js";
import { closeMessages, say } from "./messages.js";
import { elementOf } from "./model.js";
import { Section } from "./section.js";
import { Selecting } from "./selecting.js";
import { chooseUnitFor } from "./units.js";

/** @import { Picking } from "snappick/three" */
/** @import { Model } from "./model.js" */
/** @import { Stage } from "./stage.js" */

const isMeasuring = () => inputById("measure").checked;

/** @param {PointerEvent} press */
const drawsBox = (press) => inputById("box").checked || (press.shiftKey && !isMeasuring());

export class App {
  /** @type {Model | undefined} */
  model;
  /** @type {PointerEvent | null} Where the mouse rests, or the last tap was. */
  #pointer = null;
  #marks;
  #section;
  #selecting;
  #measuring;

  /**
   * @param {Stage} stage
   * @param {Picking} picking
   */
  constructor(stage, picking) {
    this.stage = stage;
    this.#marks = new Marks(stage.camera);
    this.#section = new Section(stage, picking);
    this.#measuring = new Measuring(picking, () => this.#marks.draw(this.#measuring.figures));
    this.#selecting = new Selecting(picking, () => {
      this.#section.tint(this.#selecting.selected);
      stage.redraw();
    });
    // After a zoom something else is under a pointer that has not moved.
    stage.onDrawn.push(() => this.#point(this.#pointer));
    this.#listenToPointer();
    this.#listenToControls();
  }

  /**
   * @param {Model} model
   * @param {{ isEdit: boolean }} options An edit of the last model keeps the camera and the unit.
   */
  show(model, { isEdit }) {
    const { stage } = this;
    this.#point(null);
    this.#selecting.select([]);
    this.model?.discard();
    stage.scene.add((this.model = model));
    stage.setBounds(model.bounds);
    if (!isEdit) {
      chooseUnitFor(2 * stage.bounds.radius);
      stage.turnHome();
      const { largestSpeck } = model;
      stage.fit((largestSpeck ? [largestSpeck] : model.elements).map(({ bounds }) => bounds));
      if (largestSpeck) say("note", "The elements are small and far apart, so the view starts at one of them. Fit takes in all.");
    }
    this.#section.reset(model);
    this.#measuring.reset(model.coordinates.axes);
    byId("dock").hidden = false;
  }

  /** @param {PointerEvent | null} pointer Shows what a click there would take. */
  #point(pointer) {
    this.#pointer = pointer;
    const snapped = this.#measuring.aim(isMeasuring() ? pointer : null);
    const found = pointer && !isMeasuring() ? this.#selecting.aim(pointer) : snapped;
    const element = elementOf(found);
    this.#selecting.hover(isMeasuring() && !this.#measuring.tool.isOfElements ? null : element);
    this.#marks.draw(this.#measuring.figures);
    byId("pointed").textContent = element && [element.title, snapped?.kind].filter(Boolean).join(" · ");
    byId("coordinates").textContent = (found && element && this.model?.coordinates.describe(found.point, element.source.model)) ?? "";
  }

  #listenToPointer() {
    const [canvas, marquee] = [this.stage.renderer.domElement, byId("marquee")];
    listenForGestures(canvas, {
      pinch: (middle) => this.#focus(middle),
      press: (event) => this.stage.letDragOrbit(!drawsBox(event)),
      hover: (event) => this.#point(event),
      click: (event) => {
        (isMeasuring() ? this.#measuring : this.#selecting).click(event);
        this.#point(event);
      },
      drag: (from, to) => {
        this.#point(null);
        marquee.hidden = !drawsBox(from);
        const { left, top } = canvas.getBoundingClientRect();
        Object.assign(marquee.style, {
          left: `${Math.min(from.clientX, to.clientX) - left}px`,
          top: `${Math.min(from.clientY, to.clientY) - top}px`,
          width: `${Math.abs(from.clientX - to.clientX)}px`,
          height: `${Math.abs(from.clientY - to.clientY)}px`,
        });
      },
      drop: (from, to) => {
        marquee.hidden = true;
        if (drawsBox(from)) this.#selecting.box(from, to);
      },
      cancel: () => {
        marquee.hidden = true;
        this.#point(null);
      },
    });
    canvas.addEventListener("wheel", (event) => this.#focus(event), { capture: true, passive: true });
    // A finger does not rest where it has tapped, so that place means nothing once a button is used or the phone is turned.
    byId("dock").addEventListener("pointerdown", (event) => isFinger(event) && this.#point(null));
    addEventListener("resize", () => this.#point(null));
  }

  /** @param {MouseEvent} pointer A zoom is about to go there. */
  #focus(pointer) {
    const picked = this.#selecting.aim(pointer);
    if (picked) this.stage.focusOn(picked.point);
  }

  #listenToControls() {
    // Also when it is chosen already, which is a finger's Escape.
    for (const tool of document.getElementsByName("tool")) tool.onclick = () => this.#changeTool();
    byId("fit").onclick = () => this.#fit();
    byId("hide").onclick = () => this.#hide();
    byId("show").onclick = () => {
      for (const element of this.model?.elements ?? []) element.visible = true;
      this.#section.update();
    };
    document.onkeydown = ({ key, target, ctrlKey, metaKey, altKey }) => {
      if (key === "Escape") this.#escape();
      // A field has its own use for letters: in the list of units, F chooses feet.
      const isInField = target instanceof HTMLElement && target.matches("select, [type=text]");
      if (ctrlKey || metaKey || altKey || isInField) return;
      if (key.toLowerCase() === "f") this.#fit();
      if (key.toLowerCase() === "h") this.#hide();
    };
  }

  #changeTool() {
    this.#measuring.cancel();
    this.#point(this.#pointer);
  }

  /** Takes one step back. */
  #escape() {
    if (closeMessages() || this.#measuring.cancel()) return this.#point(this.#pointer);
    if (inputById("select").checked) return this.#selecting.select([]);
    inputById("select").checked = true;
    this.#changeTool();
  }

  #fit() {
    const { selected } = this.#selecting;
    const elements = selected.size > 0 ? [...selected] : (this.model?.elements.filter(({ visible }) => visible) ?? []);
    this.stage.fit(elements.map(({ bounds }) => bounds));
  }

  #hide() {
    for (const element of this.#selecting.selected) element.visible = false;
    this.#selecting.select([]);
    this.#measuring.forgetHidden();
    this.#section.update();
  }
}
