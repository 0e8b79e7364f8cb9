import { shoal } from 'shoal-engine/vite';
import { defineConfig } from 'vite';

export default defineConfig({ base: './', plugins: [shoal()] });
