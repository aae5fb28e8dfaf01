from prices import total

def refund(items):
    return -total(items)

def checkout(items):
    return total(items)
