static int vowels(String word) {
    int count = 0;
    for (char letter : word.toLowerCase().toCharArray()) {
        if ("aeiou".indexOf(letter) >= 0) {
            count++;
        }
    }
    return count;
}
