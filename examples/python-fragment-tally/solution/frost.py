frosty = 0
for temperature in temperatures:
    if temperature < 0:
        frosty += 1
