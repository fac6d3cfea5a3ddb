<!DOCTYPE qgis>
<!-- Sea at and below 0, land above. The plugin stretches each part over the heights of a layer. -->
<qgis version="3.22" styleCategories="Symbology">
  <pipe>
    <provider>
      <resampling enabled="true" zoomedInResamplingMethod="bilinear" zoomedOutResamplingMethod="bilinear" maxOversampling="2"/>
    </provider>
    <rasterrenderer type="singlebandpseudocolor" band="1" opacity="1" classificationMin="-3000" classificationMax="3000">
      <rastershader>
        <colorrampshader colorRampType="INTERPOLATED" classificationMode="1" clip="0" minimumValue="-3000" maximumValue="3000">
          <item value="-3000" label="-3000" color="#3c6ea5" alpha="255"/>
          <item value="-1200" label="-1200" color="#5f9ccb" alpha="255"/>
          <item value="-300" label="-300" color="#8fc4e6" alpha="255"/>
          <item value="0" label="0" color="#b7e0f4" alpha="255"/>
          <item value="0.01" label="0.01" color="#7fb272" alpha="255"/>
          <item value="450" label="450" color="#a6c683" alpha="255"/>
          <item value="1000" label="1000" color="#dcdc9f" alpha="255"/>
          <item value="1600" label="1600" color="#e6c995" alpha="255"/>
          <item value="2150" label="2150" color="#cfa98a" alpha="255"/>
          <item value="2600" label="2600" color="#dcd0c8" alpha="255"/>
          <item value="3000" label="3000" color="#ffffff" alpha="255"/>
          <rampLegendSettings useContinuousLegend="1" orientation="2" direction="0">
            <numericFormat id="basic">
              <Option type="Map">
                <Option name="decimals" type="int" value="0"/>
              </Option>
            </numericFormat>
          </rampLegendSettings>
        </colorrampshader>
      </rastershader>
    </rasterrenderer>
    <resamplingStage>provider</resamplingStage>
  </pipe>
  <blendMode>0</blendMode>
</qgis>
