cents = int(input())
if cents < 0:
    print("Not an amount")
else:
    for coin in (25, 10, 5, 1):
        count, cents = divmod(cents, coin)
        print(count)
