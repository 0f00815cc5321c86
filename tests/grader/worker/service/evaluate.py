"""Stands in for the learner's side: runs a message's `code` and replies with its `result`."""

names = {}


def warm_up():
    pass


def handle(message):
    names.update(message, result=None)
    try:
        exec(compile(message["code"], "lección.py", "exec"), names)
    except OSError as error:
        return {"result": "refused", "error": str(error)}
    return {"result": names["result"]}
