if (value < low) {
    value = low;
} else if (value > high) {
    value = high;
}
