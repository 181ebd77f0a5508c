// Keep value between low and high.
