# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 4. Todo el día de mañana, de una vez
#
# Buena parte de la electricidad del mundo se compra un día antes de consumirse. A quien
# la compra no le basta con la próxima hora: necesita las 24 de mañana, ya, y no podrá
# corregirlas. ¿Conviene pedirle a la red una hora 24 veces, o 24 horas una sola vez?
#
# Al terminar sabrás:
#
# - entrenar una red que pronostique muchas horas a la vez;
# - compararla en igualdad de condiciones con un pronóstico recursivo;
# - leer un gráfico del error por horizonte sin dejarte engañar;
# - decir cuándo una red recurrente es la herramienta adecuada.

# %%
import matplotlib.pyplot as plt
import numpy as np
import torch

from rnnlab.baselines import seasonal_naive
from rnnlab.diagrams import draw_strategies
from rnnlab.explore import Choice, Frame, Line, Slider, explore
from rnnlab.forecasting import predict, recursive_forecast
from rnnlab.metrics import rmse
from rnnlab.models import Forecaster
from rnnlab.plots import COLOURS, dot_plot, use_style
from rnnlab.series import NOISE, TRAIN_HOURS, Scaler, demand
from rnnlab.training import fit
from rnnlab.windows import training_set, windows_before

torch.set_num_threads(1)
use_style()

# %% [markdown]
# ## El encargo
#
# Una buena prueba imita el trabajo real. En el nuestro, cada medianoche se emite un
# pronóstico para las 24 horas siguientes. Los 20 días de prueba dan 20 **orígenes**,
# así que los valores reales forman una tabla con una fila por día. Sus columnas son los
# **horizontes**, de 1 a 24 horas por delante.

# %%
values = demand()
scaler = Scaler.fit(values[:TRAIN_HOURS])
scaled = scaler.standardise(values)


def day_from(origins):
    return origins[:, None] + np.arange(24)  # (orígenes, 24)


midnights = np.arange(TRAIN_HOURS, len(values), 24)  # (20,)
truth = values[day_from(midnights)]  # (20, 24)

# %% [markdown]
# ## Dos caminos para llegar a mañana
#
# El método **recursivo** ya lo conoces de la [lección 2](02-forecasting.md):
# pronosticar una hora, reutilizarla como entrada y repetir. Su punto débil es que la
# red se entrena con entradas reales y luego tiene que trabajar con sus propias
# conjeturas.
#
# El **pronóstico directo de varios horizontes** no reutiliza nada. La misma LSTM lee la
# misma ventana, pero su capa de salida da 24 valores, uno por horizonte.

# %% tags=["hide-input"] alt="Arriba, el método recursivo: tres pasadas por una LSTM, y cada pronóstico entra en la ventana siguiente. Abajo, el método directo: una pasada que da los tres pronósticos."
draw_strategies("Recursivo: una hora por pasada", "Directo: todo en una pasada")

# %% [markdown]
# Solo cambian los objetivos: ahora a cada ventana le corresponden las 24 horas que la
# siguen. Hay dos detalles importantes.
#
# Aunque solo pronosticaremos a medianoche, entrenamos con *todas* las horas como
# origen; si usáramos solo las medianoches, no llegaríamos ni a cien ejemplos. Y el
# último origen debe quedar un día entero antes del final del periodo de entrenamiento;
# de lo contrario, sus objetivos invadirían los días de prueba.

# %%
starts = np.arange(48, TRAIN_HOURS - 24 + 1)
x_day = windows_before(scaled, starts)
y_day = torch.tensor(scaled[day_from(starts)], dtype=torch.float32)
print(x_day.shape, y_day.shape, sep="\n")

# %% tags=["hide"]
assert len(starts) == 2329 and day_from(starts).max() == TRAIN_HOURS - 1
assert all(map(torch.equal, (x_day, y_day), training_set(scaled[:TRAIN_HOURS], horizon=24)))

# %% [markdown]
# Eso mismo construye `training_set` si le indicas un `horizon`, así que una sola
# función puede entrenar cualquiera de las dos redes. La pérdida no cambia: promedia el
# error cuadrático de todas las salidas.


# %%
def train(horizon, seed):
    torch.manual_seed(seed)
    model = Forecaster("lstm", outputs=horizon)
    fit(model, *training_set(scaled[:TRAIN_HOURS], horizon=horizon))
    return model


def day_ahead(model, origins):
    x = windows_before(scaled, origins)  # (orígenes, 48, 5)
    if model.head.out_features == 24:
        return scaler.restore(predict(model, x))  # una pasada
    return scaler.restore(recursive_forecast(model, x, origins, 24))  # 24 pasadas


# %% [markdown]
# Entrenemos una de cada tipo y midamos su error en las 20 × 24 horas juntas, al lado de
# la referencia estacional ingenua.

# %%
models = {"recursive": [train(1, seed=0)], "direct": [train(24, seed=0)]}
forecasts = {"naive": seasonal_naive(values, day_from(midnights))}
forecasts |= {key: day_ahead(models[key][0], midnights) for key in models}
first = {key: rmse(forecasts[key], truth) for key in forecasts}

# %%
names = {
    "naive": "Estacional ingenua",
    "recursive": "LSTM recursiva",
    "direct": "LSTM directa",
}
colours = COLOURS | {"recursive": COLOURS["lstm"]}
for row, label in names.items():
    print(f"{label:19} RMSE {first[row]:.2f}")

# %% tags=["hide"]
first_gain = round(first["recursive"], 2) - round(first["direct"], 2)
assert first_gain > 0.2 and first["direct"] < first["naive"] - 0.2

# %% [markdown]
# Gana la red directa, con una ventaja de {{first_gain:.2f}}. Antes de fiarte de un
# número, mira los pronósticos que hay detrás. Elige un día y un modelo (en un cuaderno,
# cambia cada `start`). Prueba con el sábado 103 y con el lunes 105, cuando la demanda
# baja o sube de golpe justo en el momento de pronosticar.

# %% tags=["hide-input"] alt="Demanda observada y pronóstico emitido a medianoche, hora a hora, para el día de prueba y el modelo elegidos. La referencia estacional ingenua es irregular; los pronósticos de las redes son más suaves."
weekdays = "Lunes Martes Miércoles Jueves Viernes Sábado Domingo"
methods = {names[key]: key for key in names}


def frame(day, label):
    method = methods[label]
    seen, said = truth[day - 100], forecasts[method][day - 100]
    observed = Line("Observada", seen, COLOURS["truth"])
    lines = [observed, Line(label, said, colours[method])]
    caption = f"{weekdays.split()[day % 7]}: RMSE {rmse(said, seen):.2f}"
    return Frame(np.arange(24), lines, caption=caption)


days = Slider("Día", range(100, 120), start=100)
choice = Choice("Modelo", list(methods), start=names["direct"])
explore(frame, days, choice, xlabel="hora del día", ylabel="demanda")

# %% tags=["hide"]
roughness = {key: np.abs(np.diff(forecasts[key], n=2)).mean() for key in forecasts}
assert roughness["naive"] > 1.5 * max(roughness["recursive"], roughness["direct"])

# %% [markdown]
# La referencia es tan irregular como la realidad, solo que sus altibajos son los de la
# semana pasada. Las redes trazan curvas más suaves, y hacen bien: ante un altibajo
# imprevisible, lo mejor es no pronosticar ninguno.
#
# ## ¿Fue el método o la semilla?
#
# Podríamos anunciar que el método directo reduce el error en {{first_gain:.2f}}. Pero
# la lección 2 nos enseñó a desconfiar de una sola ejecución, así que entrenemos once
# más de cada tipo.

# %%
for seed in range(1, 12):
    models["recursive"].append(train(1, seed))
    models["direct"].append(train(24, seed))

scores = {}
for way, networks in models.items():
    scores[way] = [rmse(day_ahead(net, midnights), truth) for net in networks]

# %% alt="RMSE del día siguiente con doce semillas de cada método. Los resultados recursivos están muy dispersos; los directos forman un grupo compacto, más cerca del suelo de ruido."
results = {"naive": first["naive"]} | scores
rows = [(names[key], results[key], colours[key]) for key in names]
dot_plot(rows, "RMSE (punteado: suelo de ruido)", reference=NOISE)

# %% tags=["hide"]
average = {key: float(np.mean(scores[key])) for key in scores}
spread = {key: float(np.std(scores[key], ddof=1)) for key in scores}
gain = round(average["recursive"], 2) - round(average["direct"], 2)
assert 0.05 < gain < first_gain - 0.05
assert spread["recursive"] > 2.5 * spread["direct"]
assert min(scores["recursive"]) < average["direct"] + 0.08
fed_truth = windows_before(scaled, day_from(midnights).ravel())
corrected = [
    rmse(scaler.restore(predict(net, fed_truth)), truth.ravel()) for net in models["recursive"]
]
corrected_spread = float(np.std(corrected, ddof=1))
assert corrected_spread < spread["recursive"] / 1.5

# %% [markdown]
# Cada punto es una semilla, y la raya, su media. El método recursivo da
# {{average[recursive]:.2f}} ± {{spread[recursive]:.2f}} (media ± desviación estándar) y
# el directo, {{average[direct]:.2f}} ± {{spread[direct]:.2f}}. La mejora existe, pero
# es de {{gain:.2f}} y no de {{first_gain:.2f}}: la red recursiva tuvo mala suerte con
# la semilla 0.
#
# La mejor noticia está en la dispersión. Una buena ejecución recursiva queda más o
# menos a la altura de una directa, pero nada te asegura que te toque. Reutilizar los
# pronósticos amplifica las manías que cada red adquiere al entrenarse: si a esas doce
# redes les das los valores reales, su dispersión baja a ±{{corrected_spread:.2f}}. La
# red directa, en cambio, da casi siempre lo mismo.
#
# ## ¿Crece el error con el horizonte?
#
# Todo el mundo sabe que los errores recursivos se acumulan hora tras hora. Vamos a
# verlo: calculemos el RMSE de cada columna de la tabla, con todos los días y todas las
# semillas.


# %%
def rmse_by_lead(networks, origins):
    runs = np.array([day_ahead(model, origins) for model in networks])
    errors = runs - values[day_from(origins)]  # (semillas, orígenes, 24)
    return np.sqrt(np.mean(errors**2, axis=(0, 1)))  # (24,)


from_midnight = {key: rmse_by_lead(models[key], midnights) for key in models}


# %% alt="RMSE por horizonte de los pronósticos emitidos a medianoche. Los dos métodos zigzaguean a la par, sin tendencia a subir, y el error recursivo ya es alto en la primera hora."
def plot_leads(curves):
    for key, curve in curves.items():
        plt.plot(range(1, 25), curve, color=colours[key], label=names[key])
    plt.axhline(NOISE, linestyle=":")
    plt.xticks([1, 6, 12, 18, 24])
    plt.xlabel("horizonte (horas)")
    plt.ylabel("RMSE")
    plt.figlegend(loc="outside upper center", ncols=2)
    plt.show()


plot_leads(from_midnight)

# %% tags=["hide"]
zigzag = from_midnight["recursive"].tolist()
later = float(np.mean(zigzag[1:]))
assert zigzag[0] > later + 0.2 and zigzag[0] >= sorted(zigzag)[-3]
assert np.mean(zigzag[12:]) < np.mean(zigzag[:12]) + 0.05
assert np.corrcoef(*from_midnight.values())[0, 1] > 0.6 and min(from_midnight["direct"]) < NOISE
from rnnlab.series import signal

switching = np.isin(midnights // 24 % 7, (0, 5))
first_hour = np.array([day_ahead(net, midnights)[:, 0] for net in models["recursive"]])
off = [rmse(first_hour[:, chosen], signal(midnights[chosen])) for chosen in (switching, ~switching)]
assert off[0] > 1.7 * off[1]
noise_by_lead = np.sqrt(np.mean((truth - signal(day_from(midnights))) ** 2, axis=0))
assert all(np.corrcoef(noise_by_lead, curve)[0, 1] > 0.5 for curve in from_midnight.values())

# %% [markdown]
# Pues el gráfico dice otra cosa. La *primera* hora del pronóstico recursivo, cuando aún
# no ha usado ninguna conjetura, es de las peores: {{zigzag[0]:.2f}}, frente a una media
# de {{later:.2f}} en las demás. Hay incluso puntos por debajo de la línea del suelo de
# ruido.
#
# El fallo está en el experimento. Si todos los pronósticos salen a medianoche, el
# horizonte 1 cae siempre a las 00:00 y el 13, siempre a mediodía. El horizonte se
# **confunde** con la hora del día, y el gráfico no distingue entre *una hora lejana* y
# *una hora difícil*. Y la medianoche, que es cuando empieza y termina el fin de semana,
# es de las difíciles: esa primera hora se aparta del patrón verdadero en {{off[0]:.1f}}
# los sábados y los lunes, y en {{off[1]:.1f}} los demás días.
#
# Para colmo, cada punto se apoya en solo 20 observaciones. Su ruido es el mismo para
# todas las semillas y para ambos métodos, y por eso las dos líneas zigzaguean a la par.
# Hasta un oráculo que conociera el patrón zigzaguearía con ellas.
#
# Para aislar el efecto del horizonte, emitamos un pronóstico *cada* hora. Así cada
# horizonte pasa por todas las horas del día.

# %%
every_hour = np.arange(TRAIN_HOURS, len(values) - 24 + 1)  # (457,)
from_any_hour = {key: rmse_by_lead(models[key], every_hour) for key in models}

# %% alt="RMSE por horizonte de los pronósticos emitidos cada hora. El error recursivo sube durante las primeras doce horas y luego se estabiliza. El directo es plano hasta que repunta en las últimas horas."
plot_leads(from_any_hour)

# %% tags=["hide"]
climb, level = (dict(enumerate(from_any_hour[key].tolist(), start=1)) for key in models)
assert climb[1] + 0.04 < climb[6] < climb[12] and abs(climb[24] - climb[12]) < 0.05
assert abs(level[18] - level[1]) < 0.05 and level[24] > level[18] + 0.05
assert climb[12] > level[12] + 0.04 and climb[1] < level[1] + 0.01
assert abs(climb[24] - level[24]) < 0.07 and zigzag[0] > climb[1] + 0.3
plain = windows_before(scaled, every_hour[::5])
nudged = plain.clone()
nudged[:, -1, 0] += 0.2
echo = np.mean(
    [
        np.abs(
            recursive_forecast(net, nudged, every_hour[::5], 24)
            - recursive_forecast(net, plain, every_hour[::5], 24)
        )
        / 0.2
        for net in models["recursive"]
    ],
    axis=(0, 1),
).tolist()
assert echo[0] > 0.1 and echo[11] < echo[0] / 3 and max(echo[12:]) < echo[0] / 3

# %% [markdown]
# Ahora el efecto se ve claro, y es más leve de lo que suele decirse. El error recursivo
# es de {{climb[1]:.2f}} en el horizonte 1, sube a {{climb[6]:.2f}} en el 6 y llega a
# {{climb[12]:.2f}} en el 12. Después **se estabiliza** y termina en {{climb[24]:.2f}}.
# Los errores antiguos se apagan, como cabía esperar tras la [lección 3](03-memory.md).
# Si introduces uno en la última lectura, al primer pronóstico le llega el
# {{echo[0]:.0%}}, y al duodécimo, solo el {{echo[11]:.0%}}.
#
# El error directo es plano casi todo el día: {{level[1]:.2f}} en el horizonte 1 y
# {{level[18]:.2f}} en el 18. Su ventaja está en el tramo central. En la primera hora,
# la red recursiva, que no se entrenó para otra cosa, lo hace igual o mejor; y al final
# el error directo repunta hasta {{level[24]:.2f}}, donde las dos curvas vuelven a
# encontrarse. Qué método gana depende de qué horas te importen.
#
# ## ¿Qué herramienta usar?
#
# | Opción | A favor | En contra |
# |---|---|---|
# | RNN simple | La más pequeña y sencilla | Sin compuertas que elijan qué conservar |
# | LSTM, GRU | Compuertas que pueden retener un recuerdo | El triple o el cuádruple de pesos; nacen medio cerradas |
# | Recursivo | Un modelo para cualquier horizonte | Hereda sus errores; varía con la semilla |
# | Directo | Una pasada; estable | El horizonte se fija al entrenar |
#
# ¿Y la recurrencia en sí? Su gran virtud es un estado de tamaño fijo. Cada lectura
# nueva cuesta lo mismo, y muy poco, por muchas que se hayan procesado antes. Eso la
# hace idónea para sensores, dispositivos pequeños y conjuntos de datos modestos.
#
# Ese mismo estado es su límite: todo el pasado tiene que caber en él, y los pasos deben
# calcularse en orden. La **atención**, el mecanismo de los transformers, permite que
# cada paso consulte directamente cualquiera de los anteriores y que todos se procesen
# en paralelo al entrenar. En el lenguaje, y en los grandes modelos entrenados con
# muchísimas series, ha desplazado a la LSTM. En la [lección 8](08-after-the-lstm.md) la
# construiremos y las pondremos a competir.
#
# ## Resumen
#
# - Evalúa un pronóstico tal como se va a usar: con los mismos orígenes y los mismos
#   horizontes.
# - Una red **directa** tiene una salida por horizonte. Aquí es algo más precisa que la
#   recursiva y mucho más estable.
# - Con un solo origen al día, el horizonte se **confunde** con la hora. Con un origen
#   cada hora, el error recursivo crece y luego se estabiliza.
#
# ## Ponte a prueba
#
# <details markdown="1"><summary>Ahora te piden 36 horas. ¿Qué haces con cada red?</summary>
#
# A la recursiva le haces dar 12 pasos más. La directa no tiene una salida número 25: o
# la entrenas de nuevo con 36, o le devuelves sus 24 horas como entrada y aceptas,
# después de todo, algo de recursión.
#
# </details>
#
# <details markdown="1"><summary>¿Desaparecería el zigzag del gráfico de medianoche con mil semillas?</summary>
#
# No. Con más semillas se diluye la suerte del entrenamiento, pero todas se evalúan en
# los mismos 20 días, con el mismo ruido. Harían falta más días de prueba, y ni así se
# separaría el horizonte de la hora del día.
#
# </details>
#
# <details markdown="1"><summary>¿Cómo puede el RMSE quedar bajo el suelo de ruido en algunos horizontes?</summary>
#
# El suelo es el tamaño del ruido a la larga, y veinte valores pueden salir pequeños por
# casualidad. Otra cosa es quedar por debajo a lo largo de cientos de horas: eso delata
# una fuga de información.
#
# </details>
#
# <details markdown="1"><summary>¿Qué pasaría si el último origen de entrenamiento fuera la última hora de entrenamiento?</summary>
#
# Entre sus 24 objetivos estarían las primeras 23 horas de prueba. La red se entrenaría
# con las respuestas del examen. Cuanto más largo el horizonte, mayor la fuga.
#
# </details>
#
# **Te toca.** Quien oye «60 a mediodía» enseguida pregunta con qué margen. En el
# [ejercicio de los cuantiles](../exercises/quantiles.md) harás que la red directa
# responda con un intervalo. Después, en la [lección 5](05-would-you-ship-it.md), nos
# preguntaremos si de verdad hacía falta una red.
