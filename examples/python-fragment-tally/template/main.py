def frosty_nights(temperatures):
    # fragment: frost.py
    return frosty


if __name__ == "__main__":
    print(frosty_nights([float(reading) for reading in input().split()]))
