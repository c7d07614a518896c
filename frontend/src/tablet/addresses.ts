/** The examiner's screen behind the PIN, and the test-taker's. Both open with no network. */
export const HOME = "/offline";
export const TESTS = "/run/offline";

export const DOWNLOAD_CHANNEL = "halfsplit.download";
