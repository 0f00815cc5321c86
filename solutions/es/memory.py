# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Ejercicio 2. Recordar un bit
#
# Cuesta imaginar una prueba de memoria más sencilla. Una secuencia empieza con +1 o −1,
# y todo lo que sigue es ruido. Al final, la red debe decir cómo empezó. No hay ningún
# patrón que descubrir ni nada que calcular: solo tiene que conservar un bit.
#
# En la [lección 3](../lessons/03-memory.md) medimos hasta dónde llega el gradiente en
# una red sin entrenar, y entrenamos con una pregunta de sí o no, con la pérdida
# logística y la parada temprana. Ahora verás qué supone ese alcance a la hora de
# aprender.
#
# 1. Escribe `make_sign_batch`, que genera las secuencias.
# 2. Escribe `train_memory`, que entrena una red para que diga el primer signo. Usa la
#    RNN y la LSTM de PyTorch, como capas o celdas, no unas escritas a mano.
# 3. Prueba las longitudes 10, 30 y 100. **Cuenta los pasos de entrenamiento necesarios
#    y averigua con qué longitud deja de aprender cada red.**
#
# **Un aviso:** con la inicialización predeterminada de PyTorch, la LSTM fracasa en las
# longitudes 30 y 100. No es un error de tu código, y superar ese obstáculo es el meollo
# del ejercicio. A la RNN simple solo se le exige la longitud 10.

# %% [markdown]
# ## Cómo se califica
#
# <!-- terms -->

# %% [markdown] tags=["starter"]
# ## Tu código
#
# Sustituye cada `raise NotImplementedError` por tu código, sin cambiar los nombres ni
# los argumentos. Mientras no lo hagas, al ejecutar todo el cuaderno verás ese error en
# la primera función que falte. Puedes añadir celdas, funciones auxiliares e
# importaciones, adaptar el código de las lecciones o llamar a `rnnlab`.
#
# Tras cada función hay un pequeño ejemplo, que imprime tu resultado y, debajo, el
# esperado. Los ejemplos no se califican.

# %% tags=["starter"]
from grader import check, hint

# %% [markdown] tags=["solution"]
# ## Las respuestas

# %%
import torch
from torch import Tensor, nn

torch.set_num_threads(1)

# %% tags=["solution"]
import matplotlib.pyplot as plt
import numpy as np

from rnnlab.models import Forecaster
from rnnlab.plots import COLOURS, use_style

use_style()


# %% tags=["answer"]
def make_sign_batch(n: int, length: int) -> tuple[Tensor, Tensor]:
    """Un lote nuevo de `n` secuencias al azar, como dos tensores float32.

    x: (n, length, 1). El primer paso es +1 o -1, con igual probabilidad, y
       el resto es ruido normal estándar.
    y: (n,), el signo de ese primer paso: +1 o -1.
    """
    y = 2.0 * torch.randint(2, (n,)) - 1
    x = torch.randn(n, length, 1)
    x[:, 0, 0] = y
    return x, y


# %% [markdown]
# Los números son aleatorios, pero las formas no, y cada etiqueta es el primer paso de
# su secuencia.

# %%
tiny_x, tiny_y = make_sign_batch(3, length=5)
found = tiny_x.shape, tiny_y.abs().tolist(), torch.equal(tiny_x[:, 0, 0], tiny_y)
expected = torch.Size([3, 5, 1]), [1.0, 1.0, 1.0], True
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown] tags=["solution"]
# Antes de entrenar, una LSTM conserva en cada paso una fracción de su estado de celda
# cercana a $\sigma(b)$, donde $b$ es el sesgo de la compuerta de olvido. Tras 100 pasos
# queda $\sigma(b)^{100}$: del orden de $10^{-30}$ con el sesgo predeterminado, cercano
# a 0; $10^{-14}$ con un sesgo de 1, y la mitad con un sesgo de 5. Empezamos en 5,
# repartido entre los dos vectores de sesgo de PyTorch. Es más de lo necesario, como
# mostrará el experimento.


# %% tags=["solution"]
def open_forget_gate(lstm: nn.LSTM, bias: float) -> None:
    forget = slice(lstm.hidden_size, 2 * lstm.hidden_size)
    with torch.no_grad():
        lstm.bias_ih_l0[forget] = bias / 2
        lstm.bias_hh_l0[forget] = bias / 2


# %% tags=["hide"]
kept = torch.sigmoid(torch.tensor([0.0, 1.0, 5.0], dtype=torch.float64)) ** 100
assert kept[:2].log10().round().tolist() == [-30, -14] and abs(kept[2] - 0.5) < 0.02

# %% [markdown] tags=["solution"]
# Aquí los datos no cuestan nada, así que generamos un lote nuevo en cada paso de
# entrenamiento. Como la red nunca lo ha visto, su exactitud en ese lote es una medida
# imparcial. Pero 64 secuencias son pocas, y parar en el primer lote bueno sería premiar
# la suerte. Esperamos a que la media de los diez últimos llegue al 98 %.


# %% tags=["solution"]
def learn_sign(model: nn.Module, length: int, max_steps: int) -> list[float]:
    """Entrena `model` y devuelve su exactitud en cada lote."""
    optimiser = torch.optim.Adam(model.parameters(), lr=1e-3)
    accuracy = []
    while len(accuracy) < max_steps and sum(accuracy[-10:]) / 10 < 0.98:
        x, y = make_sign_batch(64, length)
        margin = y * model(x)  # positivo si el signo es correcto
        optimiser.zero_grad()
        nn.functional.softplus(-margin).mean().backward()  # pérdida logística
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        accuracy.append((margin > 0).float().mean().item())
    return accuracy


# %% tags=["answer"]
def train_memory(kind: str, length: int) -> nn.Module:
    """Una red entrenada para decir el primer signo de `length` pasos.

    `kind` es "rnn" o "lstm", y el modelo tiene una capa o celda de PyTorch
    de ese tipo.
    Para x de forma (batch, length, 1), model(x) tiene forma (batch,), y su
    signo es la respuesta. Debe salir del último estado de la capa recurrente:
    no vale mirar el primer paso ni combinar los estados de todos los pasos.
    """
    model = Forecaster(kind, inputs=1)
    if kind == "lstm":
        open_forget_gate(model.recurrent, 5.0)
    learn_sign(model, length, max_steps=1500)
    return model


# %% [markdown]
# Dos preguntas fáciles para una red entrenada: un +1 seguido de silencio y un −1
# seguido de silencio.

# %%
tiny_x = torch.tensor([[1.0] + 9 * [0.0], [-1.0] + 9 * [0.0]]).reshape(2, 10, 1)
torch.manual_seed(0)
found = train_memory("rnn", length=10)(tiny_x).sign().tolist()
expected = [1.0, -1.0]
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown]
# ## El experimento
#
# Cada ensayo entrena una red, cuenta los pasos que da su optimizador y la pone a prueba
# con 1000 secuencias nuevas. Respondiendo al azar se acierta el 50 %.

# %%
from torch.optim.optimizer import register_optimizer_step_post_hook


def trial(kind, length, seed):
    torch.manual_seed(seed)
    steps = []
    with register_optimizer_step_post_hook(lambda *_: steps.append(1)):
        model = train_memory(kind, length).eval()
    x, y = make_sign_batch(1000, length)
    with torch.no_grad():
        right = model(x).ravel().sign() == y
    return len(steps), right.float().mean().item()


# %% [markdown] tags=["starter"]
# Para que el recuento signifique algo, haz que `train_memory` se detenga cuando la red
# haya aprendido y que se rinda tras mil o dos mil pasos. Así, esta celda tarda menos de
# un minuto.

# %% tags=["starter"]
SEED = 0
print("    longitud  pasos exactitud")
for name in ("rnn", "lstm"):
    for size in (10, 30, 100):
        taken, score = trial(name, size, SEED)
        print(f"{name.upper():5}{size:7}{taken:7}{score:10.0%}")

# %% [markdown] tags=["starter"]
# Ejecútala primero con la inicialización predeterminada y anota dónde deja de aprender
# cada red. Después lee las cuatro explicaciones de abajo. Cada una sugiere un remedio,
# y puedes probarlos todos. Cuando uno funcione, confírmalo con otra `SEED`.

# %% tags=["solution"]
steps_taken, tested = trial("lstm", 100, seed=0)
print(steps_taken, f"{tested:.0%}")

# %% tags=["hide"]
assert steps_taken < 1500 and tested > 0.9

# %% [markdown] tags=["solution"]
# Nuestra LSTM aprende la tarea más larga en {{steps_taken}} pasos y acierta el
# {{tested:.0%}} de las secuencias nuevas. Para ver cuánto le debe al sesgo, entrenamos
# cinco competidoras en cada longitud, con tres semillas y un límite de 800 pasos.


# %% tags=["solution"]
def build(kind, bias, seed):
    torch.manual_seed(seed)
    model = Forecaster(kind, inputs=1)
    if bias is not None:
        open_forget_gate(model.recurrent, bias)
    return model


# %% tags=["solution"]
LIMIT, LENGTHS = 800, (10, 30, 100)
contestants = [("rnn", None)] + [("lstm", bias) for bias in (None, 1, 3, 5)]
curves = {}
for kind, bias in contestants:
    for length in LENGTHS:
        models = (build(kind, bias, seed) for seed in range(3))
        curves[kind, bias, length] = [learn_sign(m, length, LIMIT) for m in models]

# %% tags=["solution"]
names = ["RNN", "LSTM", "sesgo 1", "sesgo 3", "sesgo 5"]
print("pasos hasta el 98 % (-: no llega)")
for size in LENGTHS:
    print(f"\nlongitud {size}")
    for name, who in zip(names, contestants, strict=True):
        counts = [len(curve) for curve in curves[*who, size]]
        print(f"  {name:8}", *(f"{c if c < LIMIT else '-':>5}" for c in counts))

# %% tags=["hide"]
needed = {key: np.array([len(run) for run in runs]) for key, runs in curves.items()}
final = {key: np.array([np.mean(run[-50:]) for run in runs]) for key, runs in curves.items()}
slowest_at_10 = max(int(needed[*pair, 10].max()) for pair in contestants)
mean_steps = [float(needed["lstm", 5, n].mean()) for n in LENGTHS]
assert slowest_at_10 < 400 and torch.tensor(3.0).sigmoid() ** 100 < 0.01
assert np.median(final["rnn", None, 30]) < 0.6 and np.median(final["lstm", None, 30]) < 0.6
assert final["lstm", 1, 30].mean() > 0.75
assert needed["lstm", 1, 30].mean() > 1.5 * max(needed["lstm", b, 30].mean() for b in (3, 5))
assert all(final[*pair, 100].max() < 0.56 for pair in contestants[:3])
assert np.median(needed["lstm", 3, 100]) < LIMIT and needed["lstm", 5, 100].max() < LIMIT
assert mean_steps[0] < mean_steps[2] < 5 * mean_steps[0]

# %% [markdown] tags=["solution"]
# Con longitud 10 aprenden todas, en {{slowest_at_10}} pasos como mucho. Con 30 ya no
# aprende la RNN, y tampoco la LSTM predeterminada: no basta con tener compuertas. La de
# sesgo 1 avanza, aunque despacio. Con 100 solo aprenden las de sesgo 3 y 5. Con sesgo 3
# se conserva al principio menos del 1 % del signo, y al entrenamiento le basta con eso.
# Con un sesgo de 5, una secuencia diez veces más larga cuesta en promedio solo
# {{mean_steps[2]:.0f}} pasos de entrenamiento, frente a {{mean_steps[0]:.0f}}.
#
# ¿Iban, al menos, por buen camino la RNN y la LSTM predeterminada? Las curvas de
# aprendizaje nos lo dirán.

# %% tags=["solution"] alt="Exactitud durante el entrenamiento con longitud 100, con tres semillas. La RNN y la LSTM predeterminada se quedan en el 50 % los 800 pasos. La LSTM con sesgo de olvido 5 sube hasta casi el 100 %."
for place, style in ((0, "-"), (1, ":"), (4, "-")):
    who = contestants[place]
    for curve in curves[*who, 100]:
        smooth = np.convolve(curve, np.ones(10) / 10, mode="valid")
        (line,) = plt.plot(smooth, style, color=COLOURS[who[0]], linewidth=1)
    line.set_label(names[place] if who[1] is None else f"LSTM, {names[place]}")
plt.xlabel("paso de entrenamiento (longitud 100)")
plt.ylabel("exactitud")
plt.legend(loc="center right")
plt.show()

# %% [markdown] tags=["solution"]
# No. Sus curvas no se despegan del 50 %, como si el primer paso de la secuencia no
# existiera. Y para el gradiente, no existe. Midamos, antes de entrenar, cuánto
# gradiente de la pérdida llega a la primera entrada y qué tamaño tiene el gradiente de
# los pesos en conjunto.


# %% tags=["solution"]
def gradients(bias, seed):
    model = build("lstm", bias, seed).double()  # habrá números minúsculos
    x, y = make_sign_batch(64, 100)
    x = x.double().requires_grad_()
    nn.functional.softplus(-y * model(x)).mean().backward()
    weights = torch.cat([p.grad.ravel() for p in model.parameters()])
    return x.grad[:, 0].norm().item(), weights.norm().item()


shut = np.mean([gradients(None, seed) for seed in range(3)], axis=0)
wide = np.mean([gradients(5, seed) for seed in range(3)], axis=0)

# %% tags=["solution"]
print(f"{'':9}{'1.ª entrada':>12}{'pesos':>9}")
for name, (at_input, at_weights) in ((names[1], shut), (names[4], wide)):
    print(f"{name:9}{at_input:12.0e}{at_weights:9.2f}")

# %% tags=["hide"]
orders = float(np.log10(wide[0] / shut[0]))
assert orders > 10 and shut[1] < 0.5

# %% [markdown] tags=["solution"]
# Abrir la compuerta refuerza la señal del primer paso en unos {{orders:.0f}} órdenes de
# magnitud. Y nada explota: el gradiente de la LSTM predeterminada empieza muy por
# debajo de 1, el límite del recorte. Es un gradiente de tamaño normal que no dice nada
# de la única entrada que importa.

# %% [markdown]
# ## Conclusión
#
# Con la inicialización predeterminada y las 32 unidades de las lecciones, una LSTM
# aprende la tarea con longitud 10, pero no con 100. ¿Qué se lo impide?
#
# - **a.** Su tamaño. Un estado de 32 unidades no puede guardar un signo durante 99
#   pasos de ruido, se entrene como se entrene; hace falta una capa mucho más ancha.
# - **b.** Sus compuertas. Al principio descartan cerca de medio estado en cada paso, y
#   casi no llega gradiente al signo; si empiezan abiertas, aprende.
# - **c.** Sus gradientes. Explotan a lo largo de 100 pasos y destrozan los pesos en
#   cada actualización; con un recorte más estricto aprende, igual que la RNN.
# - **d.** Sus datos. Memoriza el ruido, y acierta en los lotes de entrenamiento pero no
#   en los nuevos; hace falta *dropout* o penalizar los pesos.

# %% [markdown] tags=["starter"]
# Sustituye `None` por la letra que elijas, entre comillas. Solo se califica cuando tu
# función de entrenamiento ya se ejecuta.

# %% tags=["answer"]
MEMORY_CONCLUSION = "b"

# %% [markdown] tags=["solution"]
# Las mismas 32 unidades aprenden cuando la compuerta empieza abierta, así que el
# obstáculo no era el tamaño. El gradiente era pequeño, no enorme. Y una red que acierta
# el 50 % de sus propios lotes de entrenamiento no ha memorizado nada.
#
# La LSTM predeterminada *podría* guardar el signo: existen pesos que lo logran, y
# acabamos de encontrar unos. Lo que no consigue es llegar a ellos desde su punto de
# partida, porque para aprender a mantener abierta la compuerta necesitaría un gradiente
# que solo una compuerta abierta deja pasar.

# %% [markdown] tags=["starter"]
# ## Comprueba tu trabajo
#
# Esta celda califica las funciones tal como están en el cuaderno, terminadas o no, así
# que ejecútala cuantas veces quieras. Desde una terminal, guarda primero y usa
# `grader check memory.ipynb`. Si te atascas, ejecuta `hint("memory", lang="es")` en una
# celda nueva. Cada vez te da una pista más, de la más general a la más concreta.
# También están al pie de la página del ejercicio.

# %% tags=["starter"]
from grader import check

check("memory", lang="es")
