export const channelProcedures = {};
