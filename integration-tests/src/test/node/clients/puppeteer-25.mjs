export { default } from 'puppeteer-core-25';
