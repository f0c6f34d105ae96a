import pukeko


def nodes_of(data, spec):
    return pukeko.show(pukeko.train(data, spec)).data()["nodes"]


def root_split(data, spec):
    return nodes_of(data, spec)[0]["split"]
