export const backgroundTables = ``;
