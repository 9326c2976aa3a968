export const channelTables = ``;
