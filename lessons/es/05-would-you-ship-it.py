# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 5. ¿Lo pondrías en producción?
#
# Tu LSTM le gana a la referencia estacional ingenua y los gráficos son preciosos. El
# lunes entra en producción, y habrá quien gaste dinero según lo que diga. Una colega
# escéptica te pide una hora para intentar disuadirte.
#
# Esta lección es esa hora. Al terminar sabrás:
#
# - plantear una referencia difícil de superar;
# - ajustar un modelo mediante una evaluación con origen móvil, sin tocar los días de
#   prueba;
# - distinguir una mejora real de una semilla afortunada;
# - presentar el MAE y el MASE, y detectar una fuga de información.
#
# Se entrenan 88 redes pequeñas, lo que lleva alrededor de un minuto.

# %%
import matplotlib.pyplot as plt
import numpy as np
import torch

from rnnlab.baselines import seasonal_naive
from rnnlab.forecasting import recursive_forecast
from rnnlab.metrics import mae, mase, rmse
from rnnlab.models import Forecaster
from rnnlab.plots import COLOURS, dot_plot, use_style
from rnnlab.series import NOISE, TRAIN_HOURS, Scaler, demand, is_weekend, signal
from rnnlab.training import fit
from rnnlab.windows import training_set, windows_before

torch.set_num_threads(1)
use_style()

# %% [markdown]
# Lo primero es acordar la tarea, antes de que lleguen los resultados: cada medianoche
# se pronostica la semana siguiente. En los días de prueba caben catorce semanas así;
# como se solapan, en realidad son 20 días de datos, no 14 semanas. Todos los modelos
# aprenden de los primeros 100 días, y gana el de menor RMSE.


# %%
def week_from(origins):
    return origins[:, None] + np.arange(168)  # (orígenes, 168)


values = demand()
history = values[:TRAIN_HOURS]
midnights = TRAIN_HOURS + 24 * np.arange(14)
hours = week_from(midnights)  # (14, 168)
truth = values[hours]

# %% [markdown]
# ## «¿Mejor que qué?»
#
# La referencia estacional ingenua es un rival débil, porque copia una sola semana con
# todo su ruido. Tu colega tarda cinco minutos en preparar otros dos más exigentes. El
# primero, la *media semanal*, promedia *todas* las semanas pasadas, hora por hora, de
# modo que casi todo el ruido se cancela.

# %%
hour_of_week_means = np.array([history[h::168].mean() for h in range(168)])
forecasts = {
    "naive": [seasonal_naive(values, hours)],
    "mean": [hour_of_week_means[hours % 168]],
}

# %% [markdown]
# El segundo es una regresión lineal con lo que se ve al dibujar la serie: un nivel para
# cada hora del día y un efecto de fin de semana. Tu colega no aprecia ninguna
# tendencia, pero la añade por costumbre, porque la demanda rara vez se queda quieta.
# Son 26 pesos, y por mínimos cuadrados se obtienen con una sola llamada.


# %%
def least_squares(table, rows):
    """Ajusta con las horas de entrenamiento de `table` y pronostica `rows`."""
    weights, *_ = np.linalg.lstsq(table[:TRAIN_HOURS], history, rcond=None)
    return table[rows] @ weights


t = np.arange(len(values))
hour_of_day = np.eye(24)[t % 24]  # (2880, 24), one-hot
features = np.column_stack([hour_of_day, is_weekend(t), t / 24])  # (2880, 26)
forecasts["linear"] = [least_squares(features, hours)]

# %% tags=["hide"]
from rnnlab import baselines

assert np.allclose(forecasts["mean"][0], baselines.weekly_mean(history, hours))
assert np.allclose(forecasts["linear"][0], baselines.linear_forecast(history, hours))

# %% [markdown]
# En adelante puedes importar estas dos referencias de `rnnlab.baselines`, como
# `weekly_mean` y `linear_forecast`.
#
# ## «¿Y eso con qué semilla?»
#
# En cada entrenamiento se sortean los pesos iniciales y el orden de los lotes. Para
# juzgar un *método* hacen falta varios sorteos, así que cada red tendrá ocho semillas.
# La siguiente función usa solo las horas anteriores a su primer origen, tanto para
# entrenar como para estandarizar.


# %%
def eight_runs(kind, origins, series=values, **recipe):
    scaler = Scaler.fit(series[: origins[0]])
    scaled = scaler.standardise(series)
    x, y = training_set(scaled[: origins[0]])
    windows, runs = windows_before(scaled, origins), []
    for seed in range(8):
        torch.manual_seed(seed)
        model = Forecaster(kind)
        fit(model, x, y, **recipe)
        runs.append(recursive_forecast(model, windows, origins, 168))
    return scaler.restore(np.array(runs))  # (8, orígenes, 168)


# %% [markdown]
# Estas son las tres redes, entrenadas como en la [lección 2](02-forecasting.md).

# %%
for kind in ("rnn", "gru", "lstm"):
    forecasts[kind] = eight_runs(kind, midnights)


def scores(runs, metric=rmse, target=truth):
    return np.array([metric(run, target) for run in runs])


# %% alt="RMSE a una semana de tres referencias y de ocho semillas de cada red. El modelo lineal está en el suelo de ruido y todos los puntos de las redes quedan a su derecha. Los de la RNN son los más dispersos."
names = {"naive": "Est. ingenua", "mean": "Media semanal", "linear": "Lineal"}
names |= {"rnn": "RNN", "gru": "GRU", "lstm": "LSTM"}
rows = [(names[key], scores(forecasts[key]), COLOURS[key]) for key in names]
dot_plot(rows, "RMSE (punteado: suelo de ruido)", reference=NOISE)

# %% tags=["hide"]
average = {key: float(scores(forecasts[key]).mean()) for key in forecasts}
spread = {key: float(scores(forecasts[key]).std(ddof=1)) for key in ("rnn", "gru", "lstm")}
best_run = float(min(scores(forecasts[key]).min() for key in spread))
assert abs(average["linear"] - NOISE) < 0.05 and best_run > average["linear"] + 0.08
assert average["mean"] + 0.04 < average["lstm"] < average["rnn"] - 0.15
assert average["lstm"] == min(average[key] for key in spread) < average["naive"] - 0.1
assert spread["rnn"] == max(spread.values())
assert scores(forecasts["rnn"]).min() < scores(forecasts["lstm"]).max()

# %% [markdown]
# Cada punto es una semilla. En media ± desviación estándar, la RNN obtiene
# {{average[rnn]:.2f}} ± {{spread[rnn]:.2f}}; la GRU, {{average[gru]:.2f}} ±
# {{spread[gru]:.2f}}, y la LSTM, {{average[lstm]:.2f}} ± {{spread[lstm]:.2f}}. Los
# puntos de unas y otras se solapan: con una sola semilla por red habrías podido
# «demostrar» que la RNN supera a la LSTM.
#
# Mira ahora las referencias. Es verdad que la LSTM mejora el {{average[naive]:.2f}} de
# la estacional ingenua. Pero, en promedio, pierde contra la media semanal, que da
# {{average[mean]:.2f}}. Y el modelo lineal logra {{average[linear]:.2f}}, es decir, el
# suelo de ruido. **Les gana a las 24 redes, sin excepción**; la mejor se queda en
# {{best_run:.2f}}.
#
# ## «Ajústala si quieres, pero no ahí»
#
# Quizá la red solo esté mal entrenada. La tentación es probar cosas hasta que baje el
# error de prueba. Pero cada decisión que tomas mirando esos días amolda el modelo a su
# ruido particular, y el resultado ya no dice cómo le irá con datos nuevos. Quedarse con
# la mejor semilla es caer en lo mismo.
#
# Las decisiones se toman en un periodo de **validación**, un tramo de los días de
# entrenamiento que se deja aparte. Como un periodo puede salir muy fácil o muy difícil,
# usaremos varios: paramos el reloj cierto día, entrenamos con todo lo anterior,
# pronosticamos la semana siguiente y adelantamos el reloj. Es la **evaluación con
# origen móvil** (*backtest*), la validación cruzada de quien hace pronósticos. Cada
# parada es un **corte**.

# %%
fold_days = (60, 75, 90)

# %% tags=["hide-input"] alt="Cuatro barras sobre los 120 días. En tres cortes se entrena hasta el día 60, 75 o 90 y la semana siguiente es de validación. En la última barra se entrena hasta el día 100 y el resto es la prueba."
plt.figure(figsize=(5.2, 2.4))
bars = ["corte 1", "corte 2", "corte 3", "final"]
plt.barh(bars, [*fold_days, 100], color=COLOURS["naive"], label="entrenamiento")
plt.barh(bars[:3], 7, left=fold_days, color=COLOURS["lstm"], label="validación")
plt.barh(bars[3], 20, left=100, color=COLOURS["linear"], label="prueba")
plt.gca().invert_yaxis()
plt.xlabel("día")
plt.figlegend(loc="outside upper center", ncols=3)
plt.show()

# %% [markdown]
# Vamos a probar otra forma de entrenar. Sospechamos que, con una tasa de aprendizaje
# constante, los pesos siguen dando saltos cuando acaba el entrenamiento, y que la
# semilla decide dónde caen. Una tasa **decreciente** da pasos grandes al principio y
# diminutos al final, para que se asienten. Con `decay=True`, `fit` sube hasta la tasa
# indicada durante la primera décima parte de los pasos y luego baja en línea recta
# hasta cero. El número de pasos no cambia, y el costo tampoco.
#
# Una tasa así vale, en promedio, solo la mitad de su máximo. Para compensar los pasos
# pequeños, subimos también ese máximo, del `3e-3` habitual a `1e-2`. Son dos cambios a
# la vez: la validación los juzgará juntos, y no podrá decir cuánto aporta cada uno.

# %%
decaying = {"decay": True, "learning_rate": 1e-2}
old, new = np.zeros((2, 3, 8))  # cada uno (cortes, semillas)
for fold, day in enumerate(fold_days):
    origin = np.array([24 * day])
    week = values[week_from(origin)]
    old[fold] = scores(eight_runs("lstm", origin), target=week)
    new[fold] = scores(eight_runs("lstm", origin, **decaying), target=week)

# %% [markdown]
# ## «¿Esa mejora es de verdad?»
#
# Tenemos dos *recetas*, dos formas de entrenar. A las dos les cuestan más unas semanas
# que otras, y esa variación enturbiaría una comparación en bloque. Es mejor hacer una
# **comparación por pares**. Cada ejecución de la receta antigua tiene una gemela en la
# nueva, con la misma semana, los mismos pesos iniciales y los mismos lotes. Al restar
# sus errores, desaparece lo que tienen en común.

# %%
gains = old - new  # (3, 8); positivo si gana la receta nueva
by_seed = gains.mean(axis=0)  # (8,)
standard_error = by_seed.std(ddof=1) / np.sqrt(8)
print(f"{by_seed.mean():.2f} ± {standard_error:.2f}")

# %% alt="Reducción del RMSE con la receta nueva, para ocho semillas en cada uno de los tres cortes. La mayoría de los puntos está a la derecha del cero, y unos pocos, muy a la derecha."
labels = [f"día {start}" for start in fold_days]
rows = [(labels[i], gains[i], COLOURS["lstm"]) for i in range(3)]
dot_plot(rows, "reducción del RMSE con la receta nueva", reference=0)

# %% tags=["hide"]
wins, mean_gain = int((gains > 0).sum()), float(by_seed.mean())
assert wins >= 16 and mean_gain > 1.5 * standard_error
assert np.corrcoef(old.ravel(), gains.ravel())[0, 1] > 0.7
assert np.median(gains) < gains.max() / 3

# %% [markdown]
# La receta nueva gana en {{wins}} de los 24 pares. La mejora media es de
# {{mean_gain:.2f}}, con un **error estándar** de {{standard_error:.2f}}: más o menos lo
# que se movería esa media con otras ocho semillas. (Antes hemos promediado los cortes,
# porque tres ejecuciones que parten de los mismos pesos no son tres testigos
# independientes).
#
# El tamaño de la mejora es, pues, incierto, y el gráfico explica por qué: la mayoría de
# las ejecuciones mejora poco, y las pocas que habían salido mal mejoran mucho. Un
# seguro gratuito contra los malos entrenamientos vale la pena. Adoptamos la receta y
# solo ahora la llevamos a los días de prueba, una única vez. (En este curso ya hemos
# mirado mucho esos días. En un proyecto real, reserva un tramo que nadie haya visto).

# %%
forecasts["tuned"] = eight_runs("lstm", midnights, **decaying)

# %% [markdown]
# ## «Dímelo de forma que me sirva»
#
# El RMSE eleva los errores al cuadrado, así que lo dominan unos pocos fallos grandes.
# El error absoluto medio, o **MAE**, es más fácil de explicar: dice por cuánto nos
# equivocamos en promedio. Los dos van en unidades de demanda y no sirven para comparar
# un pueblo con un país. Para eso está el error absoluto medio escalado, o **MASE**: el
# MAE dividido por el que tuvo la referencia estacional ingenua en los días de
# *entrenamiento*.

# %%
naive_mae = np.mean(np.abs(history[168:] - history[:-168]))
print(f"{'':14} {'RMSE':>5} {'MAE':>5} {'MASE':>5}")
for row, label in (names | {"tuned": "LSTM ajustada"}).items():
    root, absolute = (scores(forecasts[row], m).mean() for m in (rmse, mae))
    print(f"{label:14} {root:5.2f} {absolute:5.2f} {absolute / naive_mae:5.2f}")

# %% tags=["hide"]
tuned = scores(forecasts["tuned"])
average["tuned"], spread["tuned"] = float(tuned.mean()), float(tuned.std(ddof=1))
best_tuned = float(tuned.min())
linear_mase = mase(forecasts["linear"][0], truth, history)
by_hand = mae(forecasts["linear"][0], truth) / np.abs(history[168:] - history[:-168]).mean()
assert np.isclose(linear_mase, by_hand)
naive_mase = mase(forecasts["naive"][0], truth, history)
assert 0.9 < naive_mase < 0.995
assert average["tuned"] < average["lstm"] - 0.04 and spread["tuned"] < spread["lstm"] / 1.5
assert best_tuned > average["linear"] + 0.08
assert min(forecasts, key=lambda key: scores(forecasts[key], mae).mean()) == "linear"

# %% [markdown]
# La validación acertó. El ajuste lleva a la LSTM de {{average[lstm]:.2f}} ±
# {{spread[lstm]:.2f}} a {{average[tuned]:.2f}} ± {{spread[tuned]:.2f}}: mejor y más
# estable. Aun así, no basta. La mejor ejecución ajustada obtiene {{best_tuned:.2f}}, y
# el modelo lineal va primero en las tres medidas.
#
# Su MASE de {{linear_mase:.2f}} indica que sus errores son el {{linear_mase:.0%}} de
# los que cometió la referencia estacional ingenua en el entrenamiento. Suele decirse
# que un MASE menor que 1 le gana a esa referencia, pero mira la primera fila: ella
# misma obtiene {{naive_mase:.2f}}. Los días de entrenamiento solo fijan la escala. Para
# saber quién gana, compara resultados de los mismos días. (El paquete también trae esta
# medida, como `mase`).
#
# ## Por qué gana el modelo lineal
#
# Como la serie la hicimos nosotros, podemos permitirnos algo imposible con datos
# reales: restar el patrón verdadero a cada pronóstico y ver el error propio del modelo,
# ya sin ruido.

# %% alt="Pronóstico menos patrón verdadero en la primera semana de prueba. El modelo lineal se mantiene cerca de cero. Las ocho LSTM ajustadas oscilan, casi siempre por debajo de cero, con picos al empezar y al terminar el fin de semana."
when, pattern = hours[0] / 24, signal(hours[0])
misses = forecasts["tuned"][:, 0] - pattern  # (8, 168)
thin = plt.plot(when, misses.T, color=COLOURS["lstm"], linewidth=0.7, alpha=0.8)
thick = plt.plot(when, forecasts["linear"][0][0] - pattern, color=COLOURS["linear"])
plt.axhline(0, linestyle=":")
plt.xlabel("día")
plt.ylabel("pronóstico − patrón")
legend = ["LSTM ajustada", "Lineal"]
box = plt.figlegend([thin[0], *thick], legend, loc="outside upper center", ncols=2)
plt.setp(box.get_lines(), linewidth=2.5, alpha=1)
plt.show()

# %% tags=["hide"]
own = {key: float(scores(forecasts[key], target=signal(hours)).mean()) for key in forecasts}
too_low = float(np.mean(signal(hours) - forecasts["tuned"]))
assert own["tuned"] > 3 * own["linear"] and too_low > 0.35
worst_hour = np.abs((forecasts["tuned"][:, 0] - signal(hours[0])).mean(axis=0)).argmax()
assert worst_hour in (71, 72, 119, 120)

# %% [markdown]
# El modelo lineal se aparta del patrón en {{own[linear]:.2f}} (RMSE) y la LSTM
# ajustada, en {{own[tuned]:.2f}}. Los picos marcan el principio y el final del fin de
# semana: ahí la demanda da un salto, y la red lo redondea. Puede que parte de la culpa
# sea de su calendario, hecho de ondas suaves.
#
# Además, la LSTM falla casi siempre hacia el mismo lado: en promedio se queda corta en
# {{too_low:.2f}}, lo que se llama **sesgo del pronóstico**. ¿Recuerdas aquel
# crecimiento lento que no se veía en la lección 2? El calendario de la red se repite
# cada semana, así que nada le indica que estamos en el día 100 y no en el 10, y quizá
# el pronóstico esté volviendo al nivel de los días de entrenamiento.
#
# Si esa es la explicación, el sesgo debería desaparecer con el crecimiento. Restémoslo
# de la serie, entrenemos de nuevo y sumémoslo después a los pronósticos.

# %%
growth = 0.01 * t / 24  # como en la lección 2
levelled = eight_runs("lstm", midnights, values - growth, **decaying)
levelled += growth[hours]
for runs in (forecasts["tuned"], levelled):
    print(f"{np.mean(runs - signal(hours)):+.2f}  RMSE {scores(runs).mean():.2f}")

# %% tags=["hide"]
levelled_rmse = float(scores(levelled).mean())
levelled_bias = abs(float(np.mean(levelled - signal(hours))))
closed = (average["tuned"] - levelled_rmse) / (average["tuned"] - average["linear"])
assert levelled_bias < too_low / 3 and 0.3 < closed < 0.75
no_trend, shuffled = features[:, :-1], np.random.default_rng(0).permutation(t)
weights, *_ = np.linalg.lstsq(no_trend[shuffled[480:]], values[shuffled[480:]], rcond=None)
assert abs(np.mean(no_trend[shuffled[:480]] @ weights - signal(shuffled[:480]))) < 0.1
assert np.mean(signal(hours) - least_squares(no_trend, hours)) > 0.35

# %% [markdown]
# Y desaparece: el sesgo se reduce de {{too_low:.2f}} a {{levelled_bias:.2f}}, y el RMSE
# baja a {{levelled_rmse:.2f}}. La tendencia, que tu colega añadió por costumbre,
# explica más o menos la mitad de la ventaja del modelo lineal.
#
# El resto tampoco sorprende. Esta serie *es* la suma de un efecto de la hora, otro del
# fin de semana y una tendencia, más un ruido que se renueva cada hora. El modelo lineal
# tiene justo la forma correcta y solo 26 números que estimar. La LSTM tiene miles, debe
# descubrir la forma por su cuenta, y su gran talento, leer el pasado reciente, aquí no
# sirve: conocida la fecha, la demanda de ayer no añade nada sobre la de mañana.
#
# ## «¿Y si hubiera salido demasiado bien?»
#
# Queda una trampa, la más cara. Supón que quieres mejorar el modelo lineal para la
# próxima hora. Como las lecturas tienen ruido, las suavizas con una media de tres horas
# y añades como variable el valor suavizado de la hora *anterior*. La hora anterior es
# pasado, ¿qué podría salir mal?


# %%
def centred(series):
    return np.convolve(series, np.ones(3) / 3, mode="same")


def next_hour_rmse(smooth):
    previous_hour = np.append(values[0], smooth(values)[:-1])
    table = np.column_stack([features, previous_hour])  # (2880, 27)
    return rmse(least_squares(table, t[TRAIN_HOURS:]), values[TRAIN_HOURS:])


leaky = next_hour_rmse(centred)
print(f"RMSE {leaky:.2f}")

# %% tags=["hide"]
assert leaky < NOISE - 0.15

# %% [markdown]
# ¡{{leaky:.2f}} en días con los que el modelo nunca se entrenó, muy por debajo del
# suelo de ruido! Es imposible, así que hay una **fuga de información**: algo del futuro
# se ha colado en las entradas. La media centrada de las 10:00 mezcla las 09:00, las
# 10:00 y *las 11:00*. La variable llevaba dentro un tercio de la respuesta.
#
# Separar por fecha no nos protegió, porque la fuga está dentro de cada ejemplo. Y con
# datos reales no hay un suelo conocido que dé la alarma. Por eso conviene buscar la
# fuga a propósito: **cambia el futuro y comprueba que el pasado sigue igual**. La
# solución, una media que solo mira hacia atrás, supera esa prueba.


# %%
def trailing(series):
    return np.convolve(series, np.ones(3) / 3)[: len(series)]


def leaks(transform, now=1000):
    altered = np.append(values[:now], values[now:] + 100)
    return not np.allclose(transform(values)[:now], transform(altered)[:now])


honest = next_hour_rmse(trailing)
print(f"{leaks(centred) = }\n{leaks(trailing) = }\nRMSE {honest:.2f}")

# %% tags=["hide"]
plain = rmse(least_squares(features, t[TRAIN_HOURS:]), values[TRAIN_HOURS:])
assert leaks(centred) and not leaks(trailing) and abs(honest - plain) < 0.01

# %% [markdown]
# La prueba delata a la primera media y absuelve a la segunda, y el milagro se esfuma:
# {{honest:.2f}}. Rellenar huecos por interpolación o estandarizar con los datos de toda
# la serie también deja entrar el futuro.
#
# ## Resumen
#
# ¿Pondrías la LSTM en producción? **No: pon el modelo lineal.** Es más preciso, se
# entrena al instante, da siempre la misma respuesta y sus pesos se pueden interpretar.
# Descubrirlo antes del lunes bien valía una hora. Las preguntas de tu colega sirven
# para cualquier modelo:
#
# - **¿Mejor que qué?** Prueba una media estacional y un modelo lineal, no solo la
#   referencia ingenua.
# - **¿Con qué semilla?** Muestra la dispersión de varias.
# - **¿Ajustado con qué datos?** Decide mediante una evaluación con origen móvil y deja
#   los días de prueba para el final.
# - **¿La mejora es de verdad?** Compara por pares e indica la incertidumbre.
# - **¿Demasiado bueno?** Cambia el futuro y mira si las entradas se enteran.
#
# ## Ponte a prueba
#
# <details markdown="1"><summary>Entrenas con 50 semillas y presentas la de mejor resultado en la prueba. ¿Qué tiene de malo ese número?</summary>
#
# Es el mínimo de 50 mediciones con ruido, así que en parte es suerte que no se
# repetirá. Los días de prueba se han convertido en días de validación. Elige la semilla
# en un periodo de validación, o presenta la media y la dispersión de las 50.
#
# </details>
#
# <details markdown="1"><summary>¿Por qué no usar la validación cruzada de siempre, barajando los datos?</summary>
#
# Porque entrena con horas anteriores y posteriores a cada hora evaluada. Al modelo le
# basta entonces con rellenar huecos, cuando en la práctica tendrá que ir más allá del
# final de sus datos. Un modelo que ignora la tendencia, por ejemplo, no muestra ningún
# sesgo con las horas barajadas, y luego se queda corto en los días de prueba.
#
# </details>
#
# <details markdown="1"><summary>Un modelo tiene un MASE de 0,9. ¿Es bueno?</summary>
#
# Solo sabes que sus errores son una décima parte menores que los de la referencia
# estacional ingenua en el entrenamiento. Aquí el modelo lineal llega a
# {{linear_mase:.2f}}, de modo que 0,9 sería un mal resultado. En una serie difícil de
# pronosticar podría ser excelente.
#
# </details>
#
# <details markdown="1"><summary>¿Le ganaría aquí al modelo lineal una red más grande y más entrenada?</summary>
#
# Solo por casualidad. El modelo lineal ya está en el suelo de ruido, y lo que queda es
# impredecible. A lo más que puede aspirar otro modelo es a empatar.
#
# </details>
#
# **Te toca.** En el [ejercicio opcional backtest](../exercises/backtest.md) conviertes
# la evaluación con origen móvil y la comparación por pares de esta lección en
# herramientas para cualquier modelo.
#
# Entonces, ¿tanto esfuerzo con las redes ha sido en vano? Nuestra ciudad estaba hecha
# para ser sencilla. La demanda real no responde de forma lineal a la temperatura, y un
# día de calor deja huella en el siguiente. En la [lección 6](06-real-demand.md)
# repetiremos el duelo con datos reales.
