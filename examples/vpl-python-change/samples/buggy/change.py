cents = int(input())
for coin in (25, 10, 5, 1):
    count, cents = divmod(cents, coin)
    print(count)
