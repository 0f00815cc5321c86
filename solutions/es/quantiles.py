# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Ejercicio 4. Una banda para mañana
#
# La LSTM directa de la [lección 4](../lessons/04-tomorrow.md) da un número para cada
# hora de mañana. Quien tenga que evitar un apagón hará una segunda pregunta: *¿y hasta
# dónde podría subir?*
#
# A eso responde un **cuantil**. El cuantil 0,9, o percentil 90, es el nivel por debajo
# del cual debería quedar la demanda nueve de cada diez veces. Una red lo aprende si
# castigamos sus errores de forma desigual, de modo que quedarse corta cueste nueve
# veces más que pasarse. Esa es la **pérdida pinball**. Para un cuantil $q$, un valor
# real $y$ y un pronóstico $\hat y$:
#
# $$
# L_q = \begin{cases} q\,(y - \hat y) & y \ge \hat y \\ (1 - q)\,(\hat y - y) & y < \hat
# y \end{cases}
# $$
#
# Pronostica los percentiles 10, 50 y 90 de cada hora y tendrás una mediana con una
# banda alrededor.
#
# 1. Escribe `pinball_loss`.
# 2. Escribe `coverage`, la cobertura: qué proporción de los valores reales cae dentro
#    de una banda.
# 3. Escribe `train_quantiles`, que pronostica a la vez todos los cuantiles de las 24
#    horas. Sirve cualquier modelo recurrente, incluida una celda escrita a mano.
# 4. Ejecuta el experimento y decide: **¿con qué frecuencia cae el valor real dentro de
#    la banda?**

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
from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
import torch
from torch import Tensor, nn

from rnnlab.forecasting import predict
from rnnlab.plots import COLOURS, use_style
from rnnlab.series import TOTAL_HOURS, TRAIN_HOURS, Scaler, demand
from rnnlab.windows import training_set, windows_before

torch.set_num_threads(1)
use_style()

# %% tags=["solution"]
from rnnlab.models import Forecaster
from rnnlab.training import fit


# %% tags=["answer"]
def pinball_loss(pred: Tensor, target: Tensor, quantiles: Sequence[float]) -> Tensor:
    """La pérdida pinball media sobre todos los ejes: un escalar derivable.

    pred: (batch, hours, len(quantiles)), en el orden de `quantiles`
    target: (batch, hours)
    """
    q = pred.new_tensor(quantiles)
    error = target[:, :, None] - pred  # (batch, hours, quantiles)
    return torch.maximum(q * error, (q - 1) * error).mean()


# %% [markdown]
# El valor real es 10. Para el cuantil 0,9, pronosticar 8 cuesta 1,8; para la mediana,
# pronosticar 12 cuesta 1. La pérdida es la media de ambos.

# %%
tiny_pred, tiny_truth = torch.tensor([[[8.0, 12.0]]]), torch.tensor([[10.0]])
found = round(pinball_loss(tiny_pred, tiny_truth, (0.9, 0.5)).item(), 3)
expected = 1.4
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown] tags=["solution"]
# De las dos ramas de la fórmula, la que corresponde nunca es negativa y la otra nunca
# es positiva, así que `maximum` elige la correcta. ¿Por qué esta pérdida encuentra un
# cuantil? Si subes un poco el pronóstico, ganas $q$ por cada valor real que queda por
# encima y pierdes $1 - q$ por cada uno que queda por debajo. Ambas cosas se compensan
# justo cuando queda por debajo una proporción $q$.


# %% tags=["answer"]
def coverage(low: Tensor, high: Tensor, target: Tensor) -> float:
    """La proporción de objetivos dentro de la banda, bordes incluidos.

    Es un número entre 0 y 1. Los tres tensores tienen la misma forma.
    """
    inside = (low <= target) & (target <= high)
    return inside.float().mean().item()


# %% [markdown]
# Una banda de 0 a 1 contiene tres de estos cuatro valores, contando los dos que caen en
# sus bordes.

# %%
tiny_truth = torch.tensor([0.0, 0.5, 1.0, 2.0])
found = coverage(torch.zeros(4), torch.ones(4), tiny_truth)
expected = 0.75
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected


# %% tags=["answer"]
def train_quantiles(x: Tensor, y: Tensor, quantiles: Sequence[float]) -> nn.Module:
    """Una red recurrente que pronostica `quantiles` de las próximas 24 horas.

    `x` es (n, 48, 5) e `y` es (n, 24), estandarizados, como en la lección 4.
    model(x) tiene forma (batch, 24, len(quantiles)), en el orden de
    `quantiles`. Devuélvela entrenada; el tamaño y la receta son libres.
    """
    hours, levels = y.shape[1], len(quantiles)
    model = nn.Sequential(
        Forecaster("lstm", inputs=x.shape[-1], outputs=hours * levels),
        nn.Unflatten(1, (hours, levels)),
    )
    fit(model, x, y, lambda pred, target: pinball_loss(pred, target, quantiles))
    return model


# %% [markdown]
# Si le pides dos cuantiles, la red debe dar 24 pares por ventana.

# %%
tiny_x, tiny_y = training_set(np.sin(np.arange(360.0)), horizon=24)
found = train_quantiles(tiny_x, tiny_y, (0.25, 0.75))(tiny_x[:4]).shape
expected = torch.Size([4, 24, 2])
print(found, expected, sep="\n")

# %% tags=["hide"]
assert found == expected

# %% [markdown] tags=["solution"]
# Es la red de la lección 4 con una capa de salida más ancha, cuyos valores se reparten
# en horas y cuantiles. Nada en la arquitectura indica qué salida corresponde a qué
# cuantil: es la pérdida la que les da significado.

# %% [markdown]
# ## El experimento
#
# Cada ensayo genera de nuevo la serie, con otro ruido, entrena con 100 días y
# pronostica cada uno de los 20 días de prueba desde su medianoche.

# %%
QUANTILES = (0.1, 0.5, 0.9)


def trial(train, seed):
    series = demand(seed)
    scaler = Scaler.fit(series[:TRAIN_HOURS])
    scaled = scaler.standardise(series)
    x, y = training_set(scaled[:TRAIN_HOURS], horizon=24)
    torch.manual_seed(seed)
    model = train(x, y, QUANTILES).eval()
    midnights = np.arange(TRAIN_HOURS, TOTAL_HOURS, 24)
    pred = scaler.restore(predict(model, windows_before(scaled, midnights)))
    truth = series[TRAIN_HOURS:].reshape(-1, 24)
    return torch.tensor(pred), torch.tensor(truth).float()  # (20, 24, 3), (20, 24)


# %% [markdown]
# De cada banda medimos la cobertura, en todo el día (*total*) y en sus últimas seis
# horas (*18-24h*); la anchura media, y la pérdida pinball. Como referencia usamos una
# **banda plana**, que ignora la hora y da siempre los cuantiles de los días de
# entrenamiento.


# %%
def scores(pred, truth):
    low, high = pred[..., 0], pred[..., -1]
    return {
        "cover": coverage(low, high, truth),
        "late": coverage(low[:, -6:], high[:, -6:], truth[:, -6:]),
        "width": (high - low).mean().item(),
        "pinball": pinball_loss(pred, truth, QUANTILES).item(),
    }


def flat_trial(seed):
    past, truth = torch.tensor(demand(seed)).float().tensor_split([TRAIN_HOURS])
    levels = past.quantile(torch.tensor(QUANTILES))
    return levels.expand(20, 24, 3), truth.reshape(20, 24)


# %%
def show(rows):
    print("            cobertura\n          total 18-24h anchura pinball")
    layout = "{:9}{cover:6.0%}{late:7.0%}{width:8.1f}{pinball:8.3f}"
    for label, row in rows.items():
        print(layout.format(label, **row))


def plot_band(pred, truth):
    days = np.arange(72) / 24
    low, median, high = pred[:3].reshape(72, 3).T
    colour = COLOURS["direct"]
    plt.fill_between(days, low, high, color=colour, alpha=0.35, label="10–90")
    plt.plot(days, median, color=colour, label="mediana")
    plt.plot(days, truth[:3].ravel(), ".", color=COLOURS["truth"], label="real")
    plt.gca().set(xlabel="día de prueba", ylabel="demanda", xticks=range(4))
    plt.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))
    plt.show()


# %% tags=["starter"] alt="Tu mediana y tu banda en los tres primeros días de prueba, con la demanda observada."
runs = [trial(train_quantiles, seed) for seed in range(4)]
table = {f"semilla {seed}": scores(*run) for seed, run in enumerate(runs)}
show(table | {"plana": scores(*flat_trial(0))})
plot_band(*runs[0])

# %% [markdown] tags=["solution"]
# Hacemos ocho ensayos y, antes de contar nada, miramos el primero.

# %% tags=["solution"]
SEEDS = range(8)
runs = [trial(train_quantiles, seed) for seed in SEEDS]

# %% tags=["solution"] alt="Tres días de prueba. Una banda estrecha sigue la onda diaria de la demanda, y la mayoría de los puntos observados cae dentro."
plot_band(*runs[0])

# %% [markdown] tags=["solution"]
# La banda se ciñe a la onda diaria, y algunos puntos quedan fuera. Así debe ser: una
# banda del percentil 10 al 90 *promete* fallar una hora de cada cinco.
#
# Para juzgarla necesitamos rivales. Además de la banda plana, tomamos la misma red con
# la décima parte de los ejemplos, lo que equivale más o menos a entrenarla una sola
# época. Y como la serie la fabricamos nosotros, conocemos sus cuantiles verdaderos, que
# ningún modelo puede superar salvo por suerte.

# %% tags=["solution"]
from statistics import NormalDist

from rnnlab.series import NOISE, signal


def train_briefly(x, y, quantiles):
    return train_quantiles(x[::10], y[::10], quantiles)


pattern = signal(np.arange(TRAIN_HOURS, TOTAL_HOURS)).reshape(20, 24, 1)
offsets = [NormalDist(0, NOISE).inv_cdf(q) for q in QUANTILES]
true_quantiles = torch.tensor(pattern + offsets).float()

# %% tags=["solution"]
results = {
    "lstm": [scores(*run) for run in runs],
    "brief": [scores(*trial(train_briefly, seed)) for seed in SEEDS],
    "flat": [scores(*flat_trial(seed)) for seed in SEEDS],
    "true": [scores(true_quantiles, truth) for _, truth in runs],
}
mean = {
    band: {key: np.mean([row[key] for row in rows]) for key in rows[0]}
    for band, rows in results.items()
}

# %% tags=["solution"]
names = {"lstm": "LSTM", "brief": "breve", "flat": "plana", "true": "verdadera"}
show({names[band]: mean[band] for band in mean})

# %% tags=["hide"]
covers = [row["cover"] for row in results["lstm"]]
cover_range = [min(covers), max(covers)]
assert 0.73 < mean["lstm"]["cover"] < 0.83 and np.ptp(covers) > 0.03
assert mean["lstm"]["late"] > mean["lstm"]["cover"] - 0.08
assert mean["true"]["pinball"] < mean["lstm"]["pinball"] < 1.25 * mean["true"]["pinball"]
for rival in ("brief", "flat"):
    assert abs(mean[rival]["cover"] - 0.8) < 0.07
    assert mean[rival]["width"] > 3 * mean["lstm"]["width"]
    assert mean[rival]["pinball"] > 3 * mean["lstm"]["pinball"]

# %% [markdown] tags=["solution"]
# Nuestra banda contiene el valor real el {{mean[lstm][cover]:.0%}} de las veces (entre
# el {{cover_range[0]:.0%}} y el {{cover_range[1]:.0%}}, según el ensayo), y el
# {{mean[lstm][late]:.0%}} en las últimas horas del día. Se acerca al 80 % prometido.
#
# Pero mira el resto de la primera columna. La red apenas entrenada cubre el
# {{mean[brief][cover]:.0%}}, y la banda plana, que ni siquiera distingue el día de la
# noche, el {{mean[flat][cover]:.0%}}. Cumplen la promesa a fuerza de vaguedad: la
# anchura de la banda plana es de {{mean[flat][width]:.1f}} unidades, y la de la
# nuestra, de {{mean[lstm][width]:.1f}}.

# %% tags=["solution"] alt="Pérdida pinball frente a cobertura, con un punto por ensayo. Los cuatro tipos de banda cubren cerca del 80 %. La pérdida de la LSTM se acerca a la de los cuantiles verdaderos; la red entrenada brevemente y la banda plana son varias veces peores."
looks = [("direct", "o"), ("direct", "x"), ("naive", "s"), ("truth", "+")]
for shown, (hue, marker) in zip(results, looks, strict=True):
    dots = np.array([(r["cover"], r["pinball"]) for r in results[shown]])
    plt.plot(*dots.T, marker, color=COLOURS[hue], label=names[shown])
plt.axvline(0.8, color=COLOURS["naive"], linestyle=":")
plt.gca().set(xlim=(0.5, 1), ylim=0, xlabel="cobertura", ylabel="pérdida pinball")
plt.legend(loc="center left")
plt.show()

# %% [markdown] tags=["solution"]
# En el eje horizontal cuesta distinguir las cuatro bandas. En el vertical no hay
# discusión. La pérdida pinball castiga tanto la anchura como los fallos, y nuestro
# {{mean[lstm][pinball]:.3f}} no queda lejos del {{mean[true][pinball]:.3f}} de los
# cuantiles verdaderos.
#
# Un último vistazo: ¿por qué lado falla la banda? ¿Y llegan a cruzarse los tres
# cuantiles, ya que nada los obliga a ir en orden?

# %% tags=["solution"]
preds, truths = (torch.cat(parts) for parts in zip(*runs, strict=True))
below = (truths < preds[..., 0]).float().mean().item()
above = (truths > preds[..., 2]).float().mean().item()
crossed = (preds.diff() < 0).any(dim=-1).float().mean().item()

# %% tags=["hide"]
assert above > 0.12 and below < 0.09 and crossed < 0.01

# %% [markdown] tags=["solution"]
# Los cruces no preocupan: se dan en el {{crossed:.1%}} de las horas. Los fallos, en
# cambio, están mal repartidos: un {{below:.0%}} por debajo y un {{above:.0%}} por
# encima, cuando debería haber un 10 % a cada lado. La banda queda algo baja. El
# principal sospechoso es el lento crecimiento de la serie, que sitúa los días de prueba
# por encima de los de entrenamiento. La [lección 5](../lessons/05-would-you-ship-it.md)
# pone a prueba esa sospecha con otro pronóstico. Un cuantil aprendido del pasado solo
# vale mientras el futuro se le parezca.

# %% [markdown]
# ## Conclusión
#
# ¿Con qué frecuencia cae el valor real dentro de la banda 10–90, y qué te dice eso?
#
# - **a.** Unas 8 horas de cada 10, según el ensayo. Por sí solo dice poco, porque una
#   banda mucho más ancha y menos útil puede cubrir lo mismo.
# - **b.** Unas 9 horas de cada 10, según el ensayo. Era de esperar, porque el borde
#   superior de la banda llega hasta el percentil 90.
# - **c.** Unas 8 de cada 10 al principio, pero menos de la mitad al final del día. Era
#   de esperar, porque los errores se acumulan hora tras hora.
# - **d.** Exactamente 8 de cada 10, siempre. Demuestra que el modelo es bueno, porque
#   solo un pronóstico preciso logra la cobertura prometida.

# %% [markdown] tags=["starter"]
# Sustituye `None` por la letra que elijas, entre comillas. Solo se califica cuando tu
# función de entrenamiento ya se ejecuta.

# %% tags=["answer"]
QUANTILES_CONCLUSION = "a"

# %% [markdown] tags=["solution"]
# Nunca des una cobertura sin su anchura, o sin una medida que tenga en cuenta las dos
# cosas, como la pérdida pinball. La [lección 7](../lessons/07-intervals.md) lleva esta
# regla a la demanda real.

# %% [markdown] tags=["starter"]
# ## Comprueba tu trabajo
#
# Esta celda califica las funciones tal como están en el cuaderno, terminadas o no, así
# que ejecútala cuantas veces quieras. Desde una terminal, guarda primero y usa
# `grader check quantiles.ipynb`. Si te atascas, ejecuta `hint("quantiles", lang="es")`
# en una celda nueva. Cada vez te da una pista más, de la más general a la más concreta.
# También están al pie de la página del ejercicio.

# %% tags=["starter"]
from grader import check

check("quantiles", lang="es")
