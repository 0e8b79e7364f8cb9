// The shooter's page.
export {};
