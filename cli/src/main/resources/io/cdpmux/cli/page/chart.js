// A small chart of the last minute of one rate.
import { h } from './dom.js';

const SAMPLES = 60;
const SVG = 'http://www.w3.org/2000/svg';

/**
 * @param {(value: number) => string} format
 * @returns {import('./dom.js').View<number>} a view that each update adds a sample to
 */
export function chart(format) {
  const area = document.createElementNS(SVG, 'polygon');
  const line = document.createElementNS(SVG, 'polyline');
  const svg = document.createElementNS(SVG, 'svg');
  svg.setAttribute('viewBox', `0 0 ${SAMPLES - 1} 100`);
  svg.setAttribute('preserveAspectRatio', 'none');
  svg.append(area, line);
  const element = h('div', { class: 'chart', role: 'img', 'aria-label': 'No samples yet' }, svg);
  /** @type {number[]} */
  let samples = [];
  return {
    element,
    update(sample) {
      samples = [...samples, sample].slice(-SAMPLES);
      const peak = Math.max(...samples);
      const start = SAMPLES - samples.length;
      const points = samples.map((value, index) => `${start + index},${96 - (90 * value) / (peak || 1)}`).join(' ');
      line.setAttribute('points', points);
      area.setAttribute('points', `${start},100 ${points} ${SAMPLES - 1},100`);
      element.title = element.ariaLabel = `The last minute, with a peak of ${format(peak)} a second`;
    },
  };
}
