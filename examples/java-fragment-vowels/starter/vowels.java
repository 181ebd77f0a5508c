static int vowels(String word) {
    return 0;
}
