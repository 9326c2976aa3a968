export const factTables = ``;
