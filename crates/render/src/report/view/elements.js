// @ts-check
/* exported make */
/** @type {(tag: string, properties: object, ...children: (Node | string)[]) => HTMLElement} */
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
